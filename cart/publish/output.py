"""Writing a finished site into a folder, without harm to the last one or to anything else."""

from pathlib import Path

from .tools import BuildError, Files, draft_folder, is_litter, write_files

RECORD = ".cart-lab"  # Lists the files of the last build: the only ones a build may delete.


def check_output(out: Path) -> None:
    """Refuse a place that holds somebody else's files. Hidden ones, such as .git, are no bar."""
    if out.exists() and not out.is_dir():
        raise BuildError(f"{out} is a file: choose a new or empty folder with --out.")
    if not out.exists() or (out / RECORD).is_file():
        return
    if not all(path.name.startswith(".") or is_litter(path.name) for path in out.iterdir()):
        raise BuildError(
            f"{out} holds files that cart-lab did not build: choose a new or empty folder."
        )


def write_site(out: Path, files: Files) -> None:
    """Replace the last build in `out`. Files added since, such as .git or CNAME, stay."""
    check_output(out)
    out.mkdir(parents=True, exist_ok=True)
    record = out / RECORD
    record.touch()
    stale = set(record.read_text("utf-8").splitlines()) - set(files)
    files = files | {RECORD: "".join(f"{name}\n" for name in sorted(files)).encode()}

    # Everything is on the disk before anything is replaced, and a page never precedes its assets.
    with draft_folder(out) as draft:
        write_files(draft, files)
        for name in sorted(files, key=lambda name: not name.startswith("assets/")):
            (out / name).parent.mkdir(exist_ok=True)
            (draft / name).replace(out / name)
    for path in (out / name for name in stale):
        if path.is_file() and path.resolve().is_relative_to(out.resolve()):
            path.unlink()
