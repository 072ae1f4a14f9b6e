"""The whole build: render the page, bundle the scripts, pack Python, and write both forms."""

import json
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cart.evaluate import Cache
from cart.figures.context import Context

from .bundle import bundle
from .downloads import site_folder
from .forms import (
    BLANK,
    LICENCES_FILE,
    SINGLE_FILE,
    compress,
    hosted_folder,
    single_file,
    single_page,
)
from .lessons import lesson_for, plans
from .licences import licences
from .output import check_output, write_site
from .pages import render_page
from .runtime import runtime_assets
from .tables import tables_for
from .tools import write_files


def build(
    out: Path,
    data: Sequence[Path] = (),
    dropped: Sequence[str] = (),
    lesson: Path | None = None,
    drop_lesson: bool = False,
) -> None:
    """Build the site into `out`. Its lab gains the tables in `data` and loses those `dropped`."""
    check_output(out)
    tables = tables_for(out, data, dropped)
    context = Context(Cache())
    assets = {f"table-{i}": table for i, table in enumerate(tables.values())}
    if own := lesson_for(out, lesson, tables, drop_lesson):
        assets |= own.assets(context, assets)
    site = site_folder()
    scripts = bundle(site)
    with ThreadPoolExecutor() as pool, tempfile.TemporaryDirectory() as folder:
        runtime = pool.submit(runtime_assets, site)  # Node works while Python draws the previews.
        write_files(Path(folder), tables)
        given = {path.name: path for path in data}  # So that an error names the teacher's file.
        page, figures = render_page(context, [given.get(n, Path(folder, n)) for n in tables])
        for plan in plans(site):
            assets |= plan.assets(context, assets)
        assets |= runtime.result()
    notice = licences(site, json.loads(scripts["packages.json"]))
    blank = single_page(page, scripts, notice)
    assets[BLANK] = blank
    assets["figures.json"] = json.dumps(figures).encode()
    assets["starter.md"] = (site / "lessons" / "starter.md").read_bytes()
    assets["python.js"] = scripts["worker.js"]
    assets["codemirror.js"] = scripts["codemirror.js"]
    assets = {name: compress(contents) for name, contents in assets.items()}

    files = hosted_folder(page, scripts, assets) | {SINGLE_FILE: single_file(blank, assets)}
    files[LICENCES_FILE] = notice.encode()
    write_site(out, files)
