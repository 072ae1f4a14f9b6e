"""The local server and the command that starts it."""

import gzip
import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

from cart import cli
from cart.publish.serve import Server
from cart.publish.tools import write_files
from tests.support import ROOT, running

PAGE = b"<p>rare</p>" * 100


@pytest.fixture
def site(tmp_path):
    files = {"index.html": PAGE, "assets/a b.bin": b"12", ".cart-lab": b"", "../marks.txt": b"A"}
    (tmp_path / "site").mkdir()
    write_files(tmp_path / "site", files)
    return tmp_path / "site"


@pytest.fixture
def port(site):
    with running(Server(site)) as server:
        yield server.server_address[1]


def get(port, path, headers=None, method="GET"):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request(method, path, headers=headers or {})
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def test_text_is_compressed_for_those_who_accept_it(port):
    _, headers, body = get(port, "/?x=1", {"Accept-Encoding": "gzip, br"})
    assert headers["Content-Encoding"] == "gzip"
    assert gzip.decompress(body) == PAGE
    _, headers, body = get(port, "/")
    assert (headers["Content-Type"], body) == ("text/html; charset=utf-8", PAGE)
    assert get(port, "/", method="HEAD")[1]["Content-Length"] == str(len(PAGE))


def test_assets_are_kept_but_a_rebuilt_page_shows_at_once(port, site):
    assert "immutable" in get(port, "/assets/a%20b.bin")[1]["Cache-Control"]
    headers = get(port, "/", {"Accept-Encoding": "gzip"})[1]
    assert headers["Cache-Control"] == "no-cache"
    again = {"If-None-Match": headers["ETag"], "Accept-Encoding": "gzip"}
    assert get(port, "/", again)[0] == 304
    (site / "index.html").write_bytes(b"new")
    assert gzip.decompress(get(port, "/", again)[2]) == b"new"


@pytest.mark.parametrize(
    "path", ["/none", "/assets/", "/.cart-lab", "/../marks.txt", "/%2e%2e/marks.txt", "/%00"]
)
def test_only_the_sites_own_files_are_served(port, path):
    assert get(port, path)[0] == 404


@pytest.mark.parametrize("path", ["/%5C%5Chost%5Cshare", "/C:/marks.txt", "/index.html::$DATA"])
def test_a_windows_path_is_refused_before_the_disk_is_asked(port, path, monkeypatch):
    asked = []
    with monkeypatch.context() as patch:
        patch.setattr(Path, "resolve", lambda path: asked.append(path) or path)
        assert get(port, path)[0] == 404
    assert asked == []


def test_the_command_prints_a_loopback_address_that_works(site):
    command = [sys.executable, "-m", "cart.cli", "serve", site, "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())
            assert get(int(address[1]), "/")[2] == PAGE
        finally:
            process.terminate()


def test_a_busy_port_is_an_error_only_if_it_was_asked_for(site, port, capsys, monkeypatch):
    assert cli.main(["serve", str(site), "--port", str(port)]) == 1
    assert f"port {port}" in capsys.readouterr().err
    monkeypatch.setattr(cli, "USUAL_PORT", port)
    with cli.listen(site, "127.0.0.1", None) as server:
        assert server.server_address[1] != port


def test_bad_arguments_are_named(tmp_path, capsys):
    assert cli.main(["serve", str(tmp_path)]) == 1
    assert "has no index.html" in capsys.readouterr().err
    with pytest.raises(SystemExit):
        cli.main(["serve", "--port", "70000"])
    assert "'70000'" in capsys.readouterr().err
