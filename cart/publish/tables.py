"""A teacher's tables. A site keeps them from one build to the next, until they are dropped."""

import gzip
import html
import json
import logging
import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from .tools import BuildError, Files

OFFERED = re.compile(r'<option [^>]*data-asset="(table-\d+)"[^>]*>([^<]*)</option>')
MANIFEST = re.compile('id="asset-manifest">(.*?)</script>')

log = logging.getLogger(__name__)


def tables_for(out: Path, added: Sequence[Path], dropped: Sequence[str]) -> Files:
    """The tables of the next build in `out`, by name. An added one replaces its namesake."""
    new: Files = {}
    for path in added:
        if not path.is_file():
            raise BuildError(f"{path} is not a file: check the path after --data.")
        if path.name in new:
            raise BuildError(f"Two tables are called {path.name}: rename one.")
        new[path.name] = path.read_bytes()

    old = published(out)
    dropped = [Path(name).name for name in dropped]
    for name in dropped:
        if name not in old:
            present = ", ".join(old) or "none"
            raise BuildError(f"{out} has no table {name} to drop. Its tables: {present}.")
    remedy = "give it again after --data, or name it after --drop-data"
    kept = {name: unpack(name, old[name], remedy) for name in old if name not in [*new, *dropped]}
    if kept:
        log.info("Keeping from the last build: %s. --drop-data NAME removes one.", ", ".join(kept))
    return kept | new


def published(out: Path) -> dict[str, Path]:
    """The name of each table that the site in `out` offers, and the asset that holds it."""
    assets = published_assets(out)
    offered = OFFERED.findall(_page(out)) if assets else []
    return {Path(html.unescape(name)).name: assets[asset] for asset, name in offered}


def published_assets(out: Path) -> dict[str, Path]:
    manifest = MANIFEST.search(_page(out))
    assets = json.loads(manifest[1])["assets"] if manifest else {}
    return {name: out / "assets" / Path(asset["url"]).name for name, asset in assets.items()}


def _page(out: Path) -> str:
    index = out / "index.html"
    return index.read_text("utf-8") if index.is_file() else ""


def unpack(name: str, asset: Path, remedy: str) -> bytes:
    try:
        return gzip.decompress(asset.read_bytes())
    except OSError, EOFError, zlib.error:
        raise BuildError(f"The site's copy of {name} is missing or damaged: {remedy}.") from None
