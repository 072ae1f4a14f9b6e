"""Runs inside Pyodide at build time: compiles /scratch/files, and lists what cart uses.

Only the browser's own Python can write bytecode for the browser. This script imports
nothing that Pyodide has not loaded already, so it adds nothing to the lists.
"""

import gc
import json
import marshal
import os
import sys
from importlib.util import MAGIC_NUMBER

FILES = "/scratch/files"
LIBRARY = "/library"


def compile_files(optimize: int) -> None:
    """Replace each .py file by a .pyc file that holds no date and no path of the host."""
    paths = [f"{folder}/{name}" for folder, _, names in os.walk(FILES) for name in names]
    for path in sorted(path for path in paths if path.endswith(".py")):
        name = os.path.relpath(path, FILES)
        with open(path, "rb") as source, open(path + "c", "wb") as target:
            code = compile(source.read(), name, "exec", dont_inherit=True, optimize=optimize)
            target.write(MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
        os.remove(path)


def trace_imports() -> dict[str, list[str]]:
    """The files imported or opened by the end of each pack's dry run."""
    opened = set()
    sys.addaudithook(lambda event, args: opened.add(str(args[0])) if event == "open" else None)
    sys.path.append(FILES)
    __import__("packs")  # As the worker does.
    from cart.worker.dry_run import dry_run

    gc.enable()
    used = {}
    for pack in ("core", "tables"):
        dry_run(pack)
        if pack == "tables":  # What the packages need of the standard library comes with tables.
            with open("/scratch/imports.json", "rb") as file:
                for module in json.load(file):
                    __import__(module)
        # A module's spec, unlike its __file__, names no file if it is frozen into Python.
        specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
        imported = {spec.origin for spec in specs if spec}
        used[pack] = sorted(
            os.path.relpath(path, root)
            for path in imported | opened
            for root in (LIBRARY, FILES)
            if isinstance(path, str) and path.startswith(root + "/")
        )
    return used


if os.path.isdir(f"{FILES}/cart"):
    compile_files(optimize=0)
    lists = trace_imports()
    with open("/scratch/used.json", "w") as file:
        json.dump(lists, file)
else:
    compile_files(optimize=2)  # The library's docstrings are a third of its size.
