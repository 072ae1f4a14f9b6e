"""No call lacks a module: whatever it imports or opens, the page fetches its pack."""

import json

import pytest

from tests.browser.hosts import expect_live, plain_host

pytestmark = pytest.mark.browser_context_args(service_workers="block")

# A Python of its own, into which the page has loaded no pack.
START = "async () => { window.session = runtime.start(); await session.ready; }"
CALL = "(request) => session.call(request).catch((error) => error.message)"


def run(page, code):
    """A remedy is the one request that can import anything. It catches every exception, too."""
    code += "\ndef resample(X, y, rng): return X, y"
    request = {"do": "remedy", "settings": {}, "work": {"code": code}}
    return page.evaluate(CALL, json.dumps(request))


def test_a_pack_comes_when_it_is_needed_and_can_be_tried_again(page, dist, watch):
    def fetched():
        packs = ("tables", "workbooks", "editor")
        return [pack for pack in packs if any(f"/{pack}." in path for path in host.requests)]

    watch.allow("503")
    with plain_host(dist) as host:
        page.goto(host.url)
        expect_live(page)
        page.evaluate(START)
        assert "No module named 'pandas'" in run(page, "import pandas")
        assert fetched() == []

        # Python looks for a codec by importing it, and takes an ImportError for a no.
        assert "1078" in run(page, "print(ord(b'\\xe6'.decode('cp1251')))")
        code = "from dateutil.parser import parse\nprint(parse('3 Feb 2021 10:00 +01:00'))"
        assert "2021-02-03 10:00:00+01:00" in run(page, code)
        assert fetched() == ["tables"]

        host.faults["assets/workbooks"] = "overloaded"
        code = """
import io, python_calamine
try: python_calamine.load_workbook(io.BytesIO(b"no workbook"))
except python_calamine.CalamineError: print("refused")"""
        assert "“workbooks” failed: the server answered 503" in run(page, code)
        host.faults.clear()
        assert "refused" in run(page, code)
        assert fetched() == ["tables", "workbooks"]

        assert "[3.+0.j]" in run(page, "import numpy as np\nprint(np.fft.fft([3]))")
        assert fetched() == ["tables", "workbooks", "editor"]
