"""Outside programs, and the cache that keeps their results between builds."""

import contextlib
import hashlib
import os
import shutil
import subprocess
import sys
import uuid
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import platformdirs
from filelock import FileLock

type Files = dict[str, bytes]
"""File contents by relative path, with forward slashes."""

OLDEST_NODE = 26
CACHE_ENTRIES = 12  # Of each kind.


class BuildError(Exception):
    """A failure whose message gives the user its cause and, where there is one, a remedy."""


def program(name: str) -> str:
    """The full path of `node` or `npm`, which on Windows is npm.cmd."""
    # The `npm` beside npm.cmd is a shell script, and Python 3.12.0 would find that first.
    path = (sys.platform == "win32" and shutil.which(f"{name}.cmd")) or shutil.which(name)
    if path is None:
        raise BuildError(
            f"{name} is not on PATH: install Node.js {OLDEST_NODE} or newer from nodejs.org."
        )
    return path


def run(failure: str, *command: str | Path, cwd: Path | None = None) -> str:
    """Run a command and return what it printed. `failure` opens the error if it fails."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise BuildError(f"{failure}\n{done.stderr.strip()}".strip())
    return done.stdout


def check_node() -> None:
    version = run("Node.js does not run: reinstall it.", program("node"), "--version").strip()
    if int(version.lstrip("v").split(".")[0]) < OLDEST_NODE:
        raise BuildError(f"Node.js {version} is too old: install version {OLDEST_NODE} or newer.")


def is_litter(name: str) -> bool:
    """Whether macOS or Windows leaves a file of this name in folders that it shows."""
    return name.lower() in (".ds_store", "thumbs.db", "desktop.ini") or name.startswith("._")


def read_files(folder: Path, skip: tuple[str, ...] = ()) -> Files:
    """Every file under a folder, in a fixed order, but for files and folders named in `skip`."""
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in skip]
        paths += [Path(parent, name) for name in names if not (name in skip or is_litter(name))]
    return dict(sorted((path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths))


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)


@contextlib.contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder, removed afterwards, for files that will be moved into place.

    tempfile's folders are private, and on Windows whatever is made in one stays so when it moves.
    """
    folder = parent / f".draft-{uuid.uuid4().hex[:8]}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder)


def digest(files: Mapping[str, bytes]) -> str:
    """A short name that changes whenever a path or its contents do."""
    state = hashlib.sha256()
    for name, contents in sorted(files.items()):
        state.update(f"{name}\0{len(contents)}\0".encode())
        state.update(contents)
    return state.hexdigest()[:16]


def cache_folder() -> Path:
    folder = Path(os.environ.get("CART_LAB_CACHE") or platformdirs.user_cache_dir("cart-lab"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()


def cached(kind: str, key: str, make: Callable[[Path], object]) -> Path:
    """The folder that `make` fills, made once for each key. It appears whole or not at all."""
    entry = cache_folder() / kind / key
    entry.parent.mkdir(exist_ok=True)
    with FileLock(entry.parent.with_suffix(".lock")):
        if not entry.is_dir():
            by_last_use = sorted(entry.parent.iterdir(), key=os.path.getmtime)
            with draft_folder(entry.parent) as scratch:
                draft = scratch / "draft"
                draft.mkdir()
                make(draft)
                draft.rename(entry)
                for stale in by_last_use[:-CACHE_ENTRIES]:
                    stale.rename(scratch / stale.name)
        os.utime(entry)
    return entry
