"""The browser's Python: compiled ahead of time, and split into packs.

A dry run shows which modules the figures use, and those load first. It only saves time: the page
fetches any other module's pack when it is imported (site/tools/packs.py).
"""

import json
import logging
import zipfile
from collections import defaultdict
from pathlib import Path, PurePosixPath

from .downloads import PACKAGE
from .packages import PACKAGES
from .tools import Files, cached, digest, program, read_files, run, write_files

HOST_ONLY = ("publish", "cli", "site", "__pycache__", "py.typed")

# These serve packagers and test runners. f2py stays, since `from numpy import *` imports it.
EXTRAS = {"tests", "_pyinstaller", "_examples", "conftest.py"}

# Paths that travel together, since no dry run can try every encoding or every kind of table.
WHOLE = {
    "encodings/": "tables",
    "cart/figures/lessons/": "lessons",
    "cart/worker/lessons": "lessons",
    "cart/data/table": "tables",
    "cart/data/thyroid": "tables",
    "cart/figures/decision/": "tables",
    "cart/worker/decide": "tables",
} | {package.module.partition(".")[0] + "/": package.pack for package in PACKAGES if package.pack}

LINEAR_ALGEBRA = "numpy/linalg/_umath_linalg"  # large, and only logistic regression needs it

log = logging.getLogger(__name__)


def runtime_assets(site: Path) -> Files:
    """Pyodide and the archives of modules, under the names that site/src/runtime asks for."""
    library = compiled_library(site)
    traced = trace_imports(site, library)
    used = json.loads((traced / "used.json").read_bytes())
    core, tables = set(used["core"]), set(used["tables"])

    def pack_of(path: str) -> str:
        if path.startswith(LINEAR_ALGEBRA):
            return "tables"
        if path in core:
            return "core"
        if whole := next((pack for start, pack in WHOLE.items() if path.startswith(start)), None):
            return whole
        if path.startswith("cart/"):
            return "core" if path.endswith(".pyc") else "tables"
        return "tables" if path in tables else "editor"

    archives: dict[str, Files] = defaultdict(dict)
    later: dict[str, list[str]] = defaultdict(list)
    for path, contents in (read_files(traced / "files") | read_files(library)).items():
        pack = pack_of(path)
        # cart changes often and the library seldom, so a redeploy replaces only small archives.
        archives[f"{pack}-cart" if path.startswith("cart/") else pack][path] = contents
        if pack != "core":
            later[pack].append(wanted_as(path))
    archives["core-cart"]["packs.json"] = json.dumps(later).encode()

    binary = (site / "node_modules" / "pyodide" / "pyodide.asm.wasm").read_bytes()
    return {"python.wasm": binary} | {name: archive(files) for name, files in archives.items()}


def wanted_as(path: str) -> str:
    """The name by which a module is imported, or the path of any other file."""
    if not path.endswith((".pyc", ".so")):
        return path
    return path.partition(".")[0].removesuffix("/__init__").replace("/", ".")


def archive(files: Files) -> bytes:
    """One line of JSON with paths and sizes, then the files: no unzipping in slow Python."""
    index = json.dumps([[name, len(contents)] for name, contents in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])


def compiled_library(site: Path) -> Path:
    """A folder with the standard library and the packages as bytecode."""
    sources = library_sources(site)

    def make(folder: Path) -> None:
        log.info("Compiling Python's library and packages for the browser")
        write_files(folder / "files", sources)
        prepare(site, folder)

    tools = read_files(site / "tools", skip=("bundle.mjs", "__pycache__"))
    return cached("library", digest(sources | tools), make) / "files"


def library_sources(site: Path) -> Files:
    with zipfile.ZipFile(site / "node_modules" / "pyodide" / "python_stdlib.zip") as zipped:
        files = {name: zipped.read(name) for name in zipped.namelist() if name.endswith(".py")}
    for package in PACKAGES:
        files |= {
            name: contents
            for name, contents in package.files().items()
            if name.endswith((".py", ".so")) and EXTRAS.isdisjoint(PurePosixPath(name).parts)
        }
    ours = ("sitecustomize.py", "packs.py")
    return files | {name: (site / "tools" / name).read_bytes() for name in ours}


def trace_imports(site: Path, library: Path) -> Path:
    """A folder with cart as bytecode, and used.json: the files that each pack's work touched."""
    sources = {f"cart/{name}": data for name, data in read_files(PACKAGE, HOST_ONLY).items()}
    imports = {"imports.json": json.dumps([package.module for package in PACKAGES]).encode()}

    def make(folder: Path) -> None:
        write_files(folder / "files", sources)
        write_files(folder, imports)
        prepare(site, folder, library)

    key = digest(sources | imports | {"library": library.parent.name.encode()})
    return cached("imports", key, make)


def prepare(site: Path, *folders: Path) -> None:
    scripts = (site / "tools" / "pyodide.mjs", site / "tools" / "prepare.py")
    run("The Python code failed under Pyodide.", program("node"), *scripts, *folders)
