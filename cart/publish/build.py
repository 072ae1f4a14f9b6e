"""The whole build: render the page, bundle the scripts, pack Python, and write both forms."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .bundle import bundle
from .downloads import site_folder
from .forms import SINGLE_FILE, compress, hosted_folder, single_file
from .licences import licences
from .output import check_output, write_site
from .pages import render_page
from .runtime import runtime_assets
from .tools import BuildError


def build(out: Path, tables: Sequence[Path] = ()) -> None:
    """Build the site into `out`, with a teacher's own `tables` on offer in the lab."""
    check_output(out)
    for table in tables:
        if not table.is_file():
            raise BuildError(f"{table} is not a file: check the path after --data.")
    site = site_folder()
    scripts = bundle(site)
    with ThreadPoolExecutor() as pool:
        runtime = pool.submit(runtime_assets, site)  # Node works while Python draws the previews.
        page = render_page(tables)
        assets = runtime.result()
    assets["python.js"] = scripts["worker.js"]
    assets |= {f"table-{i}": table.read_bytes() for i, table in enumerate(tables)}
    assets = {name: compress(contents) for name, contents in assets.items()}

    notice = licences(site, json.loads(scripts["packages.json"]))
    files = hosted_folder(page, scripts, assets)
    files[SINGLE_FILE] = single_file(page, scripts, assets, notice)
    files["licences.txt"] = notice.encode()
    write_site(out, files)
