"""The site's two forms, from one page: the hosted folder and the single file."""

import base64
import hashlib
import html
import json
import zlib
from pathlib import Path

from .tools import BuildError, Files, cached, digest

HEAD = "<!--head-->"
LICENCES = "<!--licences-->"
MANIFEST = "<!--manifest-->"  # the page and its service worker fill it too
SERVICE_WORKER = "sw.js"
BLANK = "page.html"  # the asset that is the single file without its assets
SINGLE_FILE = "offline.html"
LICENCES_FILE = "licences.txt"
LICENCES_TITLE = "Licences of the software and fonts in this page"


def compress(contents: bytes) -> bytes:
    """Gzip with no date in it. Large results are cached, since they take seconds."""

    def packed() -> bytes:
        return zlib.compress(contents, 9, wbits=31)  # `gzip` writes a header that varies by Python

    if len(contents) < 1_000_000:
        return packed()

    def make(folder: Path) -> None:
        (folder / "data").write_bytes(packed())

    return (cached("gzip", digest({"": contents}), make) / "data").read_bytes()


def hosted_folder(page: str, bundle: Files, assets: Files) -> Files:
    """index.html, its service worker and the gzipped `assets`, each named by its contents.

    The service worker can remake the single file, from the blank one among them.
    """
    # Some hosts unzip a .gz file on its way, but all of them leave .bin alone.
    urls = {name: f"assets/{name}.{digest({name: data})}.bin" for name, data in assets.items()}
    files = {name: data for name, data in bundle.items() if name.startswith("assets/")}
    files |= {urls[name]: data for name, data in assets.items()}
    version = digest({**bundle, **files, "page": page.encode()})
    manifest = {"version": version, "serviceWorker": SERVICE_WORKER, "singleFile": SINGLE_FILE}
    hashes = {name: integrity(data) for name, data in files.items()}
    kept = listing(assets, {name: f"kept:{url}" for name, url in urls.items()}, {})
    site = {"version": version, "files": hashes, "blank": urls[BLANK], "manifest": kept}
    top = policy(bundle, "'self' ") + launcher(bundle, listing(assets, urls, manifest))
    page = page.replace(LICENCES, f'<p><a href="{LICENCES_FILE}">{LICENCES_TITLE}</a></p>', 1)
    return files | {
        "index.html": assemble(page, top + interface(bundle, bundle["hosted.css"]), ""),
        SERVICE_WORKER: f"const SITE={json.dumps(site)};\n".encode() + bundle["sw.js"],
    }


def single_page(page: str, bundle: Files, licences: str) -> bytes:
    """offline.html without its assets. It is an asset too, so that the page can save a copy."""
    styles = bundle["offline.css"] + b"[data-offline-link]{display:none!important}"
    notice = f"<summary>{LICENCES_TITLE}</summary><pre>{html.escape(licences, quote=False)}</pre>"
    page = page.replace(LICENCES, f'<details class="licences">{notice}</details>', 1)
    # Here the launcher comes last, so that its megabytes do not hold up the article.
    bottom = launcher(bundle, MANIFEST)
    return assemble(page, policy(bundle, "") + interface(bundle, styles), bottom)


def data_address(contents: bytes) -> str:
    return f"data:;base64,{base64.b64encode(contents).decode()}"


def single_file(page: bytes, assets: Files) -> bytes:
    """A `single_page` with the gzipped `assets` inside."""
    urls = {name: data_address(raw) for name, raw in assets.items()}
    return page.replace(MANIFEST.encode(), listing(assets, urls, {}).encode(), 1)


def listing(assets: Files, urls: dict[str, str], about: dict[str, str]) -> str:
    listed = {name: {"url": urls[name], "size": len(data)} for name, data in assets.items()}
    return json.dumps({**about, "assets": listed})


def launcher(bundle: Files, manifest: str) -> str:
    """The list of assets, and the script that starts Python from it."""
    return (
        f'<script type="application/json" id="asset-manifest">{manifest}</script>'
        f"<script>{inline(bundle['launch.js'])}</script>"
    )


def interface(bundle: Files, styles: bytes) -> str:
    """The styles and the script. They are inline so that a page always has its own.

    The script does not wait for the page's end, so that figures are drawn as they arrive.
    """
    script = inline(bundle["main.js"])
    return f'<style>{styles.decode()}</style><script type="module" async>{script}</script>'


def inline(script: bytes) -> str:
    # esbuild escapes "</script", but an opened comment can also hide the closing tag.
    return script.decode().replace("<!--", r"\x3c!--")


def integrity(contents: bytes) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(contents).digest()).decode()


def policy(bundle: Files, own: str) -> str:
    """Allows the page's own scripts, and nothing from outside but the sources in `own`."""
    scripts = [inline(bundle[name]).encode() for name in ("launch.js", "main.js")]
    scripts.append(bundle["codemirror.js"])  # The page adds this one when it is first needed.
    hashes = " ".join(f"'{integrity(script)}'" for script in scripts)
    rules = [
        "default-src 'none'",
        f"script-src {hashes} 'wasm-unsafe-eval'",
        f"worker-src {own}data:",
        f"connect-src {own}data: blob:",
        "style-src 'unsafe-inline'",
        f"font-src {own}data:",
        f"img-src {own}data: blob:",
        "base-uri 'none'",
        "form-action 'none'",
    ]
    return f'<meta http-equiv="Content-Security-Policy" content="{"; ".join(rules)}">'


def assemble(page: str, top: str, bottom: str) -> bytes:
    """Put `top` at the page's marker, and `bottom` at the end of its body."""
    body, closing, rest = page.rpartition("</body>")
    if HEAD not in body:
        raise BuildError(f"The page's template must hold {HEAD} and, after it, </body>.")
    return (body.replace(HEAD, top, 1) + bottom + closing + rest).encode()
