"""The site's sources, and the npm packages that the build fetches for them, once."""

import logging
from pathlib import Path

from filelock import FileLock

from .tools import (
    cache_folder,
    cached,
    check_node,
    digest,
    program,
    read_files,
    run,
    write_files,
)

PACKAGE = Path(__file__).resolve().parents[1]

log = logging.getLogger(__name__)


def site_folder() -> Path:
    """The site's sources, with their npm packages beside them.

    A checkout is used where it is. An installed copy may be read-only, so it goes to the cache.
    """
    check_node()
    if (PACKAGE / "site").is_dir():
        files = read_files(PACKAGE / "site", skip=("__pycache__",))

        def copy(folder: Path) -> None:
            write_files(folder, files)
            install_packages(folder, "--omit=dev")

        return cached("site", digest(files), copy)

    site = PACKAGE.parent / "site"
    stamp = site / "node_modules" / ".cart-lab"
    wanted = digest({"lock": (site / "package-lock.json").read_bytes()})
    with FileLock(cache_folder() / "npm.lock"):
        if not stamp.is_file() or stamp.read_text() != wanted:
            install_packages(site, "--include=dev")
            stamp.write_text(wanted)
    return site


def install_packages(site: Path, which: str) -> None:
    log.info("Installing the npm packages")
    run(
        "npm could not install the site's packages: the first build needs a network.",
        *(program("npm"), "ci", which, "--ignore-scripts", "--no-audit", "--no-fund"),
        "--prefer-offline",
        cwd=site,
    )
