"""The wheel, installed away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

from cart.publish.tools import cache_folder, digest, read_files
from tests.support import ROOT


def test_an_installed_copy_builds_the_very_same_site(dist, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT],
        check=True,
    )
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as zipped:
        assert not any("node_modules" in name for name in zipped.namelist())
    target = tmp_path / "site packages"
    subprocess.run([*pip, "install", "--no-deps", "--target", target, wheel], check=True)
    installed = digest(read_files(target))

    # Only the download is reused, so this also shows that compiling gives the same bytes twice.
    shutil.copytree(cache_folder() / "wheels", tmp_path / "cache" / "wheels")
    settings = {
        "PYTHONPATH": str(target),
        "PYTHONDONTWRITEBYTECODE": "1",
        "CART_LAB_CACHE": str(tmp_path / "cache"),
    }
    command = shutil.which("cart-lab", path=target / "bin")
    subprocess.run([command, "build"], cwd=tmp_path, env=os.environ | settings, check=True)

    assert (tmp_path / "cache" / "site").is_dir()  # It was the installed copy that ran.
    assert digest(read_files(target)) == installed
    built, expected = read_files(tmp_path / "dist"), read_files(dist)
    assert [name for name in built | expected if built.get(name) != expected.get(name)] == []


def test_the_site_builds_with_the_libraries_that_a_user_would_get(dist, tmp_path):
    """The tests' own tools hold some libraries back, so this asks pip for cart-lab's alone."""
    target = tmp_path / "libraries"
    install = [sys.executable, "-m", "pip", "--quiet", "install", "--no-compile", "--target"]
    subprocess.run([*install, target, ROOT], check=True)
    alone = [sys.executable, "-S", "-m", "cart.cli", "build"]  # -S leaves out this environment
    subprocess.run(alone, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(target)}, check=True)
    assert read_files(tmp_path / "dist").keys() >= {"index.html", "offline.html"}
