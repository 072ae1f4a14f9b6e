"""The licences of everything by others that the site carries."""

import json
from collections.abc import Iterator
from pathlib import Path

from .packages import PACKAGES
from .tools import BuildError, read_files


def licences(site: Path, packages: list[str]) -> str:
    """One text for the runtime and for the npm `packages` (folders under `site`) in the bundle."""
    rule = "=" * 78
    sections = (
        f"{rule}\n{title}\n{rule}\n\n{text.strip()}\n" for title, text in _all(site, packages)
    )
    return "\n".join(["The Rare Class includes the following work by others.\n", *sections])


def _all(site: Path, packages: list[str]) -> Iterator[tuple[str, str]]:
    # Pyodide's npm package has no licence files, and the fonts' leave out their owner.
    for name, text in read_files(site / "licences").items():
        yield name.removesuffix(".txt"), text.decode()

    for package in PACKAGES:
        for name, contents in package.files().items():
            part = name.partition(".dist-info/")[2]
            if part.upper().startswith("LICEN"):
                yield f"{package.name}: {part.removeprefix('licenses/')}", contents.decode()
            elif part.endswith(".cyclonedx.json"):
                yield f"{package.name}: the libraries compiled into it", _components(contents)

    for folder in (site / package for package in packages if package != "node_modules/pyodide"):
        about = json.loads((folder / "package.json").read_bytes())
        paths = sorted(path for path in folder.iterdir() if path.name.upper().startswith("LICEN"))
        if not paths:
            raise BuildError(f"The npm package {about['name']} has no licence file to pass on.")
        for path in paths:
            yield f"{about['name']} {about['version']}", path.read_text("utf-8")


def _components(bill_of_materials: bytes) -> str:
    """A line for each library: its name, its licence and, where they are given, its authors."""
    return "\n".join(
        f"{part['name']} {part['version']} ({part['licenses'][0]['expression']}) "
        f"{part.get('author', '')}".strip()
        for part in json.loads(bill_of_materials)["components"]
        if part.get("scope") != "excluded"
    )
