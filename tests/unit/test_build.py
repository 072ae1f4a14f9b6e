"""The build: what it writes, what it leaves alone, and how it fails."""

import base64
import functools
import gzip
import json
import os
import re
import runpy
import shutil
import subprocess
import sys

import pytest

from cart.cli import main
from cart.publish import build as building
from cart.publish import downloads, output, packages, pages, tools
from cart.publish.tools import BuildError, read_files
from tests.lessons import fraud_files
from tests.support import ROOT

BLANK_PAGE = "<html><head><!--head--></head><body></body></html>"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CART_LAB_CACHE", str(tmp_path / "cache"))


def leave_blank(monkeypatch, html=BLANK_PAGE):
    """Build without the costly drawing of the article and its lessons."""
    monkeypatch.setattr(building, "render_page", lambda *_: pages.Page(html, {}))
    monkeypatch.setattr(building, "plans", lambda site: [])


def assets(page):
    """The contents of a built page's assets, by name."""
    manifest = re.search('id="asset-manifest">(.*?)</script>', page.read_text("utf-8"))[1]
    urls = {name: asset["url"] for name, asset in json.loads(manifest)["assets"].items()}
    return {
        name: gzip.decompress(
            base64.b64decode(url.partition(",")[2])
            if url.startswith("data:")
            else (page.parent / url).read_bytes()
        )
        for name, url in urls.items()
    }


def one_line(capsys):
    [line] = capsys.readouterr().err.splitlines()
    return line


def test_each_file_is_in_one_pack_and_rare_ones_wait(dist):
    every = assets(dist / "index.html")
    archives = {name: data for name, data in every.items() if not re.search(r"\.|^plan-", name)}
    pairs = [
        (path, name)
        for name, data in archives.items()
        for path, _ in json.loads(data.partition(b"\n")[0])
    ]
    pack = dict(pairs)
    assert len(pack) == len(pairs)
    assert pack["numpy/__init__.pyc"] == "core"
    assert pack["cart/worker/bridge.pyc"] == "core-cart"
    assert pack["encodings/cp1251.pyc"] == pack["charset_normalizer/api.pyc"] == "tables"
    assert pack["numpy/fft/__init__.pyc"] == pack["sqlite3/__init__.pyc"] == "editor"
    assert pack["dateutil/parser/__init__.pyc"] == pack["decimal.pyc"] == "tables"
    assert pack["markdown_it/main.pyc"] == "lessons"
    assert pack["cart/figures/lessons/page.pyc"] == "lessons-cart"
    assert pack["python_calamine/__init__.pyc"] == "workbooks"
    assert not any(path.startswith(("cart/publish", "cart/cli")) for path in pack)
    assert not any(path.endswith(".py") for path in pack)


def test_both_forms_carry_the_teachers_tables_and_the_same_runtime(dist, tmp_path, monkeypatch):
    leave_blank(monkeypatch)
    tables = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for table in tables:
        table.write_text(f"x,{table.stem}\n1,0\n2,1\n")
    assert main(["build", "--out", str(tmp_path / "out"), "--data", *map(str, tables)]) == 0
    hosted = assets(tmp_path / "out" / "index.html")
    assert [hosted["table-0"], hosted["table-1"]] == [table.read_bytes() for table in tables]
    assert assets(tmp_path / "out" / "offline.html") == hosted


def test_a_site_keeps_its_tables_until_they_are_dropped(dist, tmp_path, monkeypatch, caplog):
    # The real templates say which tables a site has, so only the costly drawing is shared.
    monkeypatch.setattr(building, "Cache", functools.cache(building.Cache))
    monkeypatch.setattr(building, "plans", lambda site: [])
    out = tmp_path / "out"

    def table(name, rows):
        (tmp_path / name).write_text("x,y\n" + "".join(f"{i},{i % 4 // 3}\n" for i in range(rows)))
        return str(tmp_path / name)

    def rebuild(*arguments):
        assert main(["build", "--out", str(out), *arguments]) == 0
        names = re.findall('value="table-(.*?)"', (out / "index.html").read_text("utf-8"))
        files = assets(out / "offline.html")
        assert len(list(out.glob("assets/table-*"))) == len(names)
        return {name: files[f"table-{i}"].count(b"\n") - 1 for i, name in enumerate(names)}

    first = table("R&D é.csv", 40)
    rebuild("--data", first, table("b.csv", 50), table("c.csv", 60))
    os.remove(first)
    assert rebuild() == {"R&amp;D é.csv": 40, "b.csv": 50, "c.csv": 60}
    assert "R&D é.csv, b.csv, c.csv" in caplog.text
    changed = rebuild("--data", table("b.csv", 70), "--drop-data", "R&D é.csv")
    assert changed == {"b.csv": 70, "c.csv": 60}

    with pytest.raises(BuildError, match=r"no table d\.csv to drop\. Its tables: c\.csv, b\.csv"):
        building.build(out, dropped=["d.csv"])
    next(out.glob("assets/table-0.*")).unlink()
    with pytest.raises(BuildError, match=r"c\.csv is missing or damaged"):
        building.build(out)


def test_a_site_keeps_its_lesson_until_it_is_dropped(dist, tmp_path, monkeypatch, capsys):
    leave_blank(monkeypatch)
    (lesson, table), out = fraud_files(tmp_path), tmp_path / "out"

    def rebuild(*arguments):
        assert main(["build", "--out", str(out), *map(str, arguments)]) == 0
        return assets(out / "offline.html")

    built, rows = rebuild("--lesson", lesson), table.read_bytes()
    page = json.loads(built["lesson"])
    assert built[page["files"]["payments.csv"]] == rows
    assert "98%" in lesson.read_text("utf-8") and b"98%" not in built["lesson"]
    table.unlink()
    assert rebuild() == built

    assert main(["build", "--out", str(out), "--lesson", str(lesson)]) == 1
    assert "fraud.md, line 48: There is no file" in one_line(capsys)
    assert assets(out / "offline.html") == built
    assert not any(
        name.startswith("lesson-") or name == "lesson" for name in rebuild("--drop-lesson")
    )


def test_the_styles_suit_safari_16(dist):
    styles = re.search("<style>(.*?)</style>", (dist / "index.html").read_text("utf-8"), re.S)[1]
    rules = re.sub(r"@(media|supports|container|layer|keyframes)[^{]*\{", "", styles)
    assert re.findall(r"\{[^{}]*\{", rules) == []  # Nesting.
    assert re.findall(r"light-dark\(|\(scripting|@starting-style|@scope", styles) == []


def test_a_rebuild_runs_neither_pip_nor_npm(dist, tmp_path, monkeypatch):
    leave_blank(monkeypatch)
    for module in (downloads, packages):
        monkeypatch.setattr(module, "run", lambda *command, **_: pytest.fail(f"Ran {command}"))
    building.build(tmp_path)
    again, first = (assets(folder / "index.html") for folder in (tmp_path, dist))
    assert all(again[name] == first[name] for name in ("core", "core-cart", "python.js"))


@pytest.mark.parametrize("file", ["licences.txt", "offline.html"])
def test_licences_travel_with_both_forms(dist, file):
    text = (dist / file).read_text("utf-8")
    for phrase in (
        "Mozilla Public License",
        "PYTHON SOFTWARE FOUNDATION LICENSE",
        "NumPy Developers",
        "SIL Open Font License",
        "\ncharset-normalizer: ",
        "\npython-dateutil: ",
        "\npython-calamine: ",
        "\nquick-xml ",
        "HACL* Contributors",
        "\nMiniLZ4\n",
        "\nstackframe\n",
        "\nerror-stack-parser\n",
        "Adobe",
    ):
        assert text.count(phrase), phrase


def test_a_folder_of_other_files_is_refused(tmp_path, capsys):
    (tmp_path / "thesis.txt").write_text("years")
    for out in (tmp_path, tmp_path / "thesis.txt"):
        assert main(["build", "--out", str(out)]) == 1
        assert "choose a new or empty folder" in one_line(capsys)
    assert read_files(tmp_path) == {"thesis.txt": b"years"}


def test_hidden_files_and_a_systems_litter_are_no_bar(tmp_path):
    files = {".git/HEAD": b"main", ".DS_Store": b"\xff", "Thumbs.db": b"\xff", "._a.py": b"\xff"}
    tools.write_files(tmp_path, files)
    output.write_site(tmp_path, {"index.html": b"1"})
    assert all((tmp_path / name).read_bytes() == contents for name, contents in files.items())
    assert list(read_files(tmp_path)) == [output.RECORD, ".git/HEAD", "index.html"]


def test_nothing_is_made_in_a_private_folder(tmp_path, cache, monkeypatch):
    """Windows would keep it private after its move, out of a web server's reach."""
    modes, mkdir = set(), os.mkdir
    monkeypatch.setattr(os, "mkdir", lambda path, mode=0o777: modes.add(mode) or mkdir(path, mode))
    output.write_site(tmp_path / "out", {"index.html": b"1"})
    tools.cached("kind", "0", lambda folder: None)
    assert modes == {0o777}


def test_on_windows_npm_is_its_cmd_file(monkeypatch):
    folder = {name: f"nodejs/{name}" for name in ("npm", "npm.cmd")} | {"node": "nodejs/node.exe"}
    monkeypatch.setattr(shutil, "which", folder.get)
    monkeypatch.setattr(sys, "platform", "win32")
    assert [tools.program("npm"), tools.program("node")] == ["nodejs/npm.cmd", "nodejs/node.exe"]


def test_a_rebuild_removes_only_its_own_old_files(tmp_path):
    out = tmp_path / "out"
    output.write_site(out, {"index.html": b"1", "assets/old": b"1"})
    tools.write_files(tmp_path, {"out/CNAME": b"mine", "out/assets/logo": b"mine", "near": b"mine"})
    with (out / output.RECORD).open("a") as record:
        record.write("../near\n")
    output.write_site(out, {"index.html": b"2", "assets/new": b"2"})
    assert read_files(tmp_path, skip=(output.RECORD,)) == {
        "near": b"mine",
        "out/CNAME": b"mine",
        "out/assets/logo": b"mine",
        "out/assets/new": b"2",
        "out/index.html": b"2",
    }


def test_a_failed_build_leaves_the_last_one(dist, tmp_path, monkeypatch, capsys):
    before = {"index.html": b"good"}
    output.write_site(tmp_path, before)
    leave_blank(monkeypatch, "<p>no marker</p>")
    assert main(["build", "--out", str(tmp_path)]) == 1
    assert "<!--head-->" in one_line(capsys)
    assert main(["build", "--out", str(tmp_path), "--data", "absent.csv"]) == 1
    assert "absent.csv is not a file" in one_line(capsys)
    with pytest.raises(OSError, match="blocked"):  # The disk refuses a file part of the way in.
        output.write_site(tmp_path, {"index.html": b"new", "blocked": b"", "blocked/file": b""})
    assert read_files(tmp_path, skip=(output.RECORD,)) == before


def test_a_missing_node_is_one_line(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    assert main(["build", "--out", str(tmp_path)]) == 1
    assert "install Node.js 26" in one_line(capsys)
    script = shutil.copy(ROOT / "build.py", tmp_path)
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == "node is not on PATH: install Node.js 26 or newer from nodejs.org.\n"


def test_an_old_node_is_named(monkeypatch):
    monkeypatch.setattr(tools, "run", lambda *command: "v18.19.0\n")
    with pytest.raises(BuildError, match=r"v18\.19\.0 is too old"):
        tools.check_node()


def test_a_wheel_with_another_hash_is_refused(cache, monkeypatch):
    monkeypatch.setattr(packages, "run", lambda *args: (args[-1] / "numpy-2.whl").write_text("?"))
    with pytest.raises(BuildError, match=f"not {packages.NUMPY.sha256}: delete"):
        packages.NUMPY.wheel()


def test_the_cache_keeps_only_whole_and_recent_entries(cache):
    with pytest.raises(ZeroDivisionError):
        tools.cached("kind", "0", lambda folder: (folder / "half").write_text("") / 0)
    first = tools.cached("kind", "0", lambda folder: (folder / "whole").touch())
    assert tools.cached("kind", "0", pytest.fail) == first
    assert list(read_files(first)) == ["whole"]
    os.utime(first, (0, 0))
    for key in range(1, tools.CACHE_ENTRIES + 2):
        tools.cached("kind", str(key), lambda folder: None)
    assert not first.exists()


def test_a_data_file_that_has_not_arrived_names_its_pack():
    packs = runpy.run_path(ROOT / "site" / "tools" / "packs.py")
    packs["absent"]["cart/later.csv"] = "tables"
    assert packs["attempt"](open, "/library/cart/later.csv") == (None, "tables")
    with pytest.raises(FileNotFoundError):
        packs["attempt"](open, "/library/cart/never.csv")
