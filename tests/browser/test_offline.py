"""With no network: the single file, and the hosted page after one visit or a redeploy."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from cart.publish import build as building
from tests.browser.hosts import expect_live, load_table, move_slider, plain_host

CONTROLLED = """() => new Promise((resolve) => {
  if (navigator.serviceWorker.controller) resolve();
  navigator.serviceWorker.oncontrollerchange = () => resolve();
  setTimeout(resolve, 90_000);
}).then(() => navigator.serviceWorker.controller !== null)"""

# Resolves to the state in which the server's present service worker ends up.
UPDATE = """async () => {
  const registration = await navigator.serviceWorker.ready;
  await registration.update();
  const worker = registration.installing ?? registration.waiting ?? registration.active;
  while (!["activated", "redundant"].includes(worker.state)) {
    await new Promise((resolve) => (worker.onstatechange = resolve));
  }
  return worker.state;
}"""


def version(html):
    return json.loads(re.search('id="asset-manifest">(.*?)</script>', html)[1])["version"]


def visit(page, host):
    page.goto(host.url)
    expect_live(page)
    assert page.evaluate(CONTROLLED)


def unplug(page, host):
    host.faults[""] = "unreachable"
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")


def test_offline_is_announced_and_covers_the_bare_address_and_the_single_file(page, dist, watch):
    watch.allow("ERR_EMPTY_RESPONSE")
    with plain_host(dist.parent) as host:
        page.goto(f"{host.url}{dist.name}/")
        expect(page.get_by_text("Ready to use offline")).to_be_visible()
        host.faults[""] = "unreachable"
        page.goto("about:blank")
        page.goto(f"{host.url}{dist.name}")
        expect(page.get_by_text("Ready to use offline")).to_be_visible()
        with page.expect_download() as started:
            page.get_by_text("Download all of this as one file").click()
        assert started.value.path().read_bytes() == (dist / "offline.html").read_bytes()


@pytest.fixture
def site(dist, tmp_path):
    return shutil.copytree(dist, tmp_path / "site")


@pytest.fixture
def redeploy(site, monkeypatch):
    """Builds over `site` as if cart had changed: its archives get new contents and names."""
    assets = building.runtime_assets

    def changed(folder):
        return {name: data + b"\0" * ("cart" in name) for name, data in assets(folder).items()}

    monkeypatch.setattr(building, "runtime_assets", changed)
    return lambda: building.build(site)


def test_the_single_file_works_alone_from_disk(page, dist, tmp_path):
    copy = tmp_path / "Übung #1.html"
    shutil.copy(dist / "offline.html", copy)
    assert copy.stat().st_size <= 20_000_000
    page.context.set_offline(True)
    page.goto(copy.as_uri())
    move_slider(page)
    expect(page.locator("[data-offline-link]:visible")).to_have_count(0)
    load_table(page)


def test_index_from_disk_leads_to_the_single_file(page, dist):
    page.goto((dist / "index.html").as_uri() + "#threshold", wait_until="commit")
    expect(page).to_have_url(re.compile(r"/offline\.html#threshold"))
    expect_live(page)


def test_one_visit_is_enough(page, dist):
    with plain_host(dist) as host:
        visit(page, host)
        unplug(page, host)
        page.goto(host.url + "index.html?from=course")
        move_slider(page)
        load_table(page)


def test_a_redeploy_arrives_whole_or_not_at_all(page, site, redeploy, watch):
    watch.allow("404|integrity|Failed to fetch")
    with plain_host(site) as host:
        visit(page, host)
        old = version(page.content())
        old_files = set((site / "assets").iterdir())
        redeploy()
        new = version((site / "index.html").read_text("utf-8"))
        assert new != old
        assert old_files - set((site / "assets").iterdir())

        # While an upload is unfinished, the version kept for offline use is the old one.
        host.faults["tables-cart"] = "missing"
        assert page.evaluate(UPDATE) == "redundant"
        unplug(page, host)
        page.reload()
        assert version(page.content()) == old
        expect_live(page)

        host.faults.clear()
        second = page.context.new_page()
        second.goto(host.url)
        assert version(second.content()) == new
        expect_live(second)
        assert second.evaluate(UPDATE) == "activated"
        unplug(page, host)
        second.reload()
        assert version(second.content()) == new
        move_slider(second)

        # The tab that stayed open still gets its own version's table reader.
        page.bring_to_front()
        load_table(page)
