"""A small server for a built site, for one laptop or one classroom."""

import contextlib
import functools
import gzip
import socket
import socketserver
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

# Fixed here because Windows takes them from its registry, where they are often wrong.
TEXT_TYPES = {".html": "text/html", ".js": "text/javascript", ".txt": "text/plain"}


@functools.lru_cache(maxsize=8)
def compressed(path: Path, version: str) -> bytes:
    """A file gzipped once for each `version` of it, however many readers ask."""
    return gzip.compress(path.read_bytes(), compresslevel=6)


class Server(ThreadingHTTPServer):
    """Serves the files in `folder`, apart from hidden ones."""

    request_queue_size = 256  # A whole class arrives at once.
    allow_reuse_address = sys.platform != "win32"  # There it would share a port that is in use.

    def __init__(self, folder: Path, host: str = "127.0.0.1", port: int = 0) -> None:
        self.folder = folder.resolve()
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), Handler)

    def server_bind(self) -> None:
        # HTTPServer would look up the machine's name, which can hang in a room with no network.
        socketserver.TCPServer.server_bind(self)

    @property
    def url(self) -> str:
        host, port = self.socket.getsockname()[:2]
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


class Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # Readers close tabs mid-download.
            super().handle()

    def do_GET(self) -> None:
        path = self.find()
        if path is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        stat = path.stat()
        version = f'W/"{stat.st_mtime_ns:x}-{stat.st_size:x}"'
        hashed = path.parent == self.server.folder / "assets"
        headers = {
            "ETag": version,
            "Cache-Control": "max-age=31536000, immutable" if hashed else "no-cache",
            "Vary": "Accept-Encoding",
        }
        if self.headers["If-None-Match"] == version:
            self.reply(HTTPStatus.NOT_MODIFIED, headers, b"")
            return
        text = TEXT_TYPES.get(path.suffix)
        headers["Content-Type"] = f"{text}; charset=utf-8" if text else "application/octet-stream"
        if text and "gzip" in self.headers.get("Accept-Encoding", ""):
            headers["Content-Encoding"] = "gzip"
            body = compressed(path, version)
        else:
            body = path.read_bytes()  # Fonts and the runtime are stored compressed.
        self.reply(HTTPStatus.OK, headers | {"Content-Length": str(len(body))}, body)

    do_HEAD = do_GET

    def find(self) -> Path | None:
        name = unquote(self.path.partition("?")[0]).lstrip("/") or "index.html"
        # On Windows these name a drive or another machine, which merely resolving would contact.
        if "\\" in name or ":" in name:
            return None
        try:
            path = (self.server.folder / name).resolve()
            hidden = any(part[0] == "." for part in path.relative_to(self.server.folder).parts)
            return path if path.is_file() and not hidden else None
        except OSError, ValueError:  # Outside the folder, or not a possible path.
            return None

    def reply(self, status: HTTPStatus, headers: dict[str, str], body: bytes) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Stay quiet, so that the address stays on the screen."""
