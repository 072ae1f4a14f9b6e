"""The hosted folder on hosts that give it no help."""

import gzip
import shutil
import ssl
import subprocess

import pytest
from playwright.sync_api import expect

from cart.publish.serve import Server
from tests.browser.hosts import expect_live, move_slider, plain_host
from tests.support import LAN_HOST, launch_options, running


def test_under_a_sub_path_on_plain_http_with_wrong_types(page, dist, tmp_path):
    shutil.copytree(dist, tmp_path / "year 2" / "lab")
    with plain_host(tmp_path) as host:
        page.goto(f"http://{LAN_HOST}:{host.server_port}/year 2/lab/")
        assert page.evaluate("isSecureContext") is False
        move_slider(page)
    assert all(path.startswith("/year%202/lab/") for path in host.requests)

    # With no service worker here, these are the very files that the first figure needs.
    paths = {path.removeprefix("/year%202/lab/") or "index.html" for path in host.requests}
    sizes = {path: len(gzip.compress((dist / path).read_bytes(), 6)) for path in paths}
    assert not any(path.startswith(("assets/tables", "assets/editor")) for path in paths)
    assert sum(sizes.values()) <= 7_000_000
    assert sum(size for path, size in sizes.items() if not path.endswith(".bin")) <= 600_000


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_over_https_it_goes_live_and_then_works_offline(browser_type, dist, tmp_path, watch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", f"/CN={LAN_HOST}"]
    subprocess.run(["openssl", *request, "-keyout", key, "-out", certificate], check=True)
    tls, server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Server(dist)
    tls.load_cert_chain(certificate, key)
    server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    options = launch_options()
    options["args"].append("--ignore-certificate-errors")  # nobody has signed this one
    with browser_type.launch(**options) as browser:
        page = watch.attach(browser.new_context()).new_page()
        with running(server):
            page.goto(f"https://{LAN_HOST}:{server.socket.getsockname()[1]}/")
            move_slider(page)
            expect(page.get_by_text("Ready to use offline")).to_be_visible()
        page.context.set_offline(True)
        page.reload()
        move_slider(page, "0.02")


def test_in_a_sandboxed_frame_on_another_site(page, site_url, tmp_path):
    (tmp_path / "index.html").write_text(
        f'<link rel="icon" href="data:,"><iframe src="{site_url}" width="900" height="700"'
        ' sandbox="allow-scripts allow-same-origin allow-downloads"></iframe>'
    )
    with running(Server(tmp_path)) as course:
        page.goto(course.url.replace("127.0.0.1", LAN_HOST))
        move_slider(page.frame_locator("iframe"))


def test_the_policy_keeps_page_and_worker_from_other_hosts(page, site_url, tmp_path, watch):
    watch.allow("Content Security Policy")
    with plain_host(tmp_path) as other:
        with page.expect_worker() as started:
            page.goto(site_url)
        expect_live(page)
        attempt = """(url) => new Promise((resolve) => {
          const request = new XMLHttpRequest();
          request.onloadend = resolve;
          request.open("GET", url);
          request.send();
        }).then(() => {})"""
        page.evaluate(attempt, other.url)
        started.value.evaluate(attempt, other.url)
    assert other.requests == []


def test_the_page_offers_the_single_file(page, site_url, dist):
    page.goto(site_url)
    link = page.locator("[data-offline-link]").first
    expect(link).to_be_visible()
    with page.expect_download() as download:
        link.click()
    assert download.value.path().read_bytes() == (dist / "offline.html").read_bytes()


def test_both_forms_show_the_licences(page, site_url, dist, watch):
    watch.allow("favicon")  # A text file names no icon.
    page.goto(site_url)
    page.get_by_role("link", name="Licences").click()
    expect(page.get_by_text("NumPy Developers")).to_be_visible()
    page.goto((dist / "offline.html").as_uri())
    page.locator("summary", has_text="Licences").click()
    expect(page.get_by_text("NumPy Developers")).to_be_visible()


@pytest.mark.parametrize(
    ("age", "where"),
    [
        ("delete window.DecompressionStream", "[data-status]"),
        ("delete window.DecompressionStream; delete window.IntersectionObserver", "[role=alert]"),
    ],
    ids=["python fails", "the whole script fails"],
)
def test_an_old_browser_is_told_so(page, site_url, watch, age, where):
    watch.allow("IntersectionObserver")
    page.add_init_script(age)
    page.goto(site_url)
    expect(page.locator(f"{where}:visible").first).to_contain_text("too old")


# Counts the WebAssembly modules that are compiled. It runs before the worker's own code.
COUNT_MODULES = """
Object.defineProperty(navigator, "maxTouchPoints", { value: TOUCH_POINTS });
const spy = `
  Object.defineProperty(navigator, "platform", { value: "MacIntel" });
  self.compiled = 0;
  WebAssembly.compile = new Proxy(WebAssembly.compile, {
    apply: (compile, _, [bytes]) => (self.compiled++, compile(bytes)),
  });`;
window.Worker = class extends Worker {
  constructor(url, options) {
    super(url.replace(",", `,${encodeURIComponent(spy)}`), options);
  }
};"""


@pytest.mark.parametrize(("touch_points", "modules"), [(0, 2), (5, 1)], ids=["Mac", "iPad"])
def test_an_ipad_is_spared_wasm_gc(page, site_url, touch_points, modules):
    """Beside Python's binary, Pyodide compiles a wasm-gc helper, which crashes iOS 18."""
    page.add_init_script(COUNT_MODULES.replace("TOUCH_POINTS", str(touch_points)))
    with page.expect_worker() as started:
        page.goto(site_url)
    move_slider(page)
    assert started.value.evaluate("compiled") == modules
