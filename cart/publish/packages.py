"""The Python packages that the browser gets. To add one, add a line to PACKAGES."""

import hashlib
import logging
import sys
import zipfile
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from .tools import BuildError, Files, cached, digest, run

# Those of the Pyodide in site/package.json.
PLATFORM = ("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Package:
    """With a version and a hash, a wheel that pip fetches. Without, the installed .py files."""

    name: str
    module: str  # What cart imports from it.
    pack: str = ""  # The pack that holds it whole, but for what the figures need at once.
    version: str = ""
    sha256: str = ""

    def files(self) -> Files:
        """Its modules and its .dist-info folder."""
        if self.version:
            with zipfile.ZipFile(self.wheel()) as wheel:
                return {name: wheel.read(name) for name in sorted(wheel.namelist())}
        return {
            path.as_posix(): path.read_binary()
            for path in sorted(metadata.files(self.name) or [])
            if path.suffix == ".py" or path.parts[0].endswith(".dist-info")
        }

    def wheel(self) -> Path:
        folder = wheels()
        wheel = next(folder.glob(f"{self.name.replace('-', '_')}-*.whl"), None)
        found = hashlib.sha256(wheel.read_bytes() if wheel else b"").hexdigest()
        if wheel is None or found != self.sha256:
            raise BuildError(
                f"The wheel of {self.name} has SHA-256 {found}, not {self.sha256}: "
                f"delete {folder} and build again."
            )
        return wheel


NUMPY = Package(
    "numpy",
    "numpy",
    version="2.6.0",
    sha256="25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
)
PACKAGES = (
    NUMPY,
    Package("charset-normalizer", "charset_normalizer", pack="tables"),
    Package(  # Its one dependency, tzdata, serves only to look up a time zone by name.
        "python-dateutil",
        "dateutil.parser",
        pack="tables",
        version="4.0.0",
        sha256="a5e246f79eb80475e691bf93862cead98decd8a498cf53ba0516fcdc0f50dc1c",
    ),
    Package("markdown-it-py", "markdown_it.tree", pack="lessons"),
    Package("mdurl", "mdurl", pack="lessons"),
    Package(
        "python-calamine",
        "python_calamine",
        pack="workbooks",
        version="0.12.0",
        sha256="5ecb19e9637f41008c670023bf54615478f03dc78a356f096ed91fca21ddb603",
    ),
)


def wheels() -> Path:
    """A folder with every pinned wheel, fetched once."""
    pins = {f"{p.name}=={p.version}": p.sha256.encode() for p in PACKAGES if p.version}

    def fetch(folder: Path) -> None:
        log.info("Downloading Python packages for the browser")
        run(
            "pip could not download the packages for the browser: the first build needs a network.",
            *(sys.executable, "-m", "pip", "download", *pins, *PLATFORM),
            *("--no-deps", "--only-binary=:all:", "--quiet", "--dest", folder),
        )

    return cached("wheels", digest(pins), fetch)
