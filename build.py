"""Sets the project up in .venv, and then:

    python build.py [--host H] [--port P]    builds the site into dist/ and serves it
    python build.py test [PYTEST ARGS]       lints, type-checks and runs every test
    python build.py bench                    runs the benchmarks

It needs only Python 3.15+ and Node 26+, and a network the first time.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
OLDEST_PYTHON = (3, 15)


def run(*command: str, cwd: Path = ROOT, failure: str = "") -> None:
    """Run a command, and stop if it fails."""
    status = subprocess.call(command, cwd=cwd)
    if status:
        sys.exit(failure or status)


def install(target: str) -> None:
    """Install the project into .venv, unless nothing has changed since the last time."""
    stamp = VENV / "cart-lab-installed"
    wanted = (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT) + sys.version.encode()
    state = hashlib.sha256(wanted).hexdigest()
    installed = stamp.read_text() if stamp.is_file() and Path(PYTHON).exists() else ""
    if installed.startswith(f"{state} {target}"):  # ".[test]" covers "." as well.
        return
    print("Installing the Python packages into .venv", flush=True)
    failure = "Could not make .venv: install Python's venv module (python3-venv on Debian)."
    if Path(sys.prefix) != VENV:  # One that an older Python made cannot be updated.
        run(sys.executable, "-m", "venv", "--clear", str(VENV), failure=failure)
    failure = "pip could not install the Python packages: the first run needs a network."
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", target, failure=failure)
    stamp.write_text(f"{state} {target}")


def set_up_tests() -> None:
    install(".[test]")
    run(PYTHON, "-m", "tests.prepare")


def test(arguments: list[str]) -> None:
    set_up_tests()
    site = ROOT / "site"
    run(PYTHON, "-m", "ruff", "check")
    run(PYTHON, "-m", "ruff", "format", "--check")
    biome = "node", "node_modules/@biomejs/biome/bin/biome", "ci", "--error-on-warnings"
    run(*biome, ".", "../tests/benchmarks", cwd=site)
    run(PYTHON, "-m", "mypy")
    run(str(Path(PYTHON).with_name("lint-imports")), "--no-cache")
    run("node", "node_modules/typescript/bin/tsc", cwd=site)
    run(PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=worksteal", "-rfEs", *arguments)


def main(arguments: list[str]) -> None:
    if {"-h", "--help"} & set(arguments[:1]):
        print(__doc__)
        return
    command = arguments.pop(0) if arguments and not arguments[0].startswith("-") else "serve"
    if command not in ("serve", "test", "bench"):
        sys.exit(f"Unknown command {command!r}: use test, bench, or none to build and serve.")
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Python {sys.version.split()[0]} is too old: install 3.15 or newer.")
    if not shutil.which("node"):
        sys.exit("node is not on PATH: install Node.js 26 or newer from nodejs.org.")

    if command == "test":
        test(arguments)
    elif command == "bench":
        set_up_tests()
        run(PYTHON, "-m", "tests.benchmarks", *arguments)
    else:
        install(".")
        run(PYTHON, "-m", "cart.cli", "build")
        serve = [PYTHON, "-m", "cart.cli", "serve", str(ROOT / "dist"), *arguments]
        if os.name == "posix":
            os.execv(PYTHON, serve)  # Whatever stops this process then stops the server too.
        run(*serve)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
