"""The browser's Python: compiled ahead of time, and split into packs by what a rehearsal uses."""

import json
import logging
import shutil
import zipfile
from importlib import metadata
from pathlib import Path, PurePosixPath

import charset_normalizer

from .downloads import PACKAGE, numpy_wheel
from .tools import Files, cached, digest, program, read_files, run, write_files

HOST_ONLY = ("publish", "cli", "site", "__pycache__", "py.typed", ".DS_Store")

# These serve packagers and test runners. f2py stays, since `from numpy import *` imports it.
NUMPY_EXTRAS = {"tests", "_pyinstaller", "_examples", "conftest.py"}

# No rehearsal can try every encoding or every kind of table, so these travel whole.
TABLES = ("encodings/", "charset_normalizer/", "cart/data/table", "cart/data/thyroid")

log = logging.getLogger(__name__)


def runtime_assets(site: Path) -> Files:
    """Pyodide and the archives of modules, under the names that site/src/runtime asks for."""
    library = compiled_library(site)
    rehearsal = rehearse(site, library)
    used = json.loads((rehearsal / "used.json").read_bytes())
    core, tables = set(used["core"]), set(used["tables"])

    # cart changes often and the library seldom, so a redeploy replaces only small archives.
    packs: dict[str, Files] = {
        name: {} for name in ("core", "core-cart", "tables", "tables-cart", "editor")
    }
    for name, contents in read_files(rehearsal / "files").items():
        later = name not in core and (name.startswith(TABLES) or not name.endswith(".pyc"))
        packs["tables-cart" if later else "core-cart"][name] = contents
    for name, contents in read_files(library).items():
        later = name in tables or name.startswith(TABLES)
        packs["core" if name in core else "tables" if later else "editor"][name] = contents

    pyodide = site / "node_modules" / "pyodide"
    return {
        "python.wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        **{name: archive(files) for name, files in packs.items()},
    }


def archive(files: Files) -> bytes:
    """One line of JSON with paths and sizes, then the files: no unzipping in slow Python."""
    index = json.dumps([[name, len(contents)] for name, contents in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])


def compiled_library(site: Path) -> Path:
    """A folder with the standard library, NumPy and charset-normalizer as bytecode."""
    stdlib = site / "node_modules" / "pyodide" / "python_stdlib.zip"
    wheel = numpy_wheel()

    def make(folder: Path) -> None:
        log.info("Compiling Python's library and NumPy for the browser")
        write_files(folder / "files", library_sources(stdlib, wheel))
        shutil.copy(site / "tools" / "sitecustomize.py", folder / "files")
        prepare(site, folder)

    inputs = {
        **read_files(site / "tools", skip=("bundle.mjs", "__pycache__")),
        "stdlib": stdlib.read_bytes(),
        "versions": f"{wheel.name} {metadata.version('charset-normalizer')}".encode(),
        "extras": " ".join(sorted(NUMPY_EXTRAS)).encode(),
    }
    return cached("library", digest(inputs), make) / "files"


def library_sources(stdlib: Path, wheel: Path) -> Files:
    with zipfile.ZipFile(stdlib) as zipped:
        files = {name: zipped.read(name) for name in zipped.namelist() if name.endswith(".py")}
    with zipfile.ZipFile(wheel) as zipped:
        for path in map(PurePosixPath, zipped.namelist()):
            if path.suffix in (".py", ".so") and NUMPY_EXTRAS.isdisjoint(path.parts):
                files[str(path)] = zipped.read(str(path))
    # Its compiled speed-ups are for the host, and each has a Python twin.
    for source in Path(charset_normalizer.__file__).parent.glob("*.py"):
        files[f"charset_normalizer/{source.name}"] = source.read_bytes()
    return files


def rehearse(site: Path, library: Path) -> Path:
    """A folder with cart as bytecode, and used.json: the files that each pack's work touched."""
    sources = {f"cart/{name}": data for name, data in read_files(PACKAGE, HOST_ONLY).items()}

    def make(folder: Path) -> None:
        write_files(folder / "files", sources)
        prepare(site, folder, library)

    return cached("rehearsal", digest({**sources, "library": library.parent.name.encode()}), make)


def prepare(site: Path, *folders: Path) -> None:
    scripts = (site / "tools" / "pyodide.mjs", site / "tools" / "prepare.py")
    run("The Python code failed under Pyodide.", program("node"), *scripts, *folders)
