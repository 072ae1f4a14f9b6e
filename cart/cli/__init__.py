"""The cart-lab command."""

import argparse
import errno
import logging
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from cart.publish.serve import Server
from cart.publish.tools import BuildError

from . import compare, decide, mark, settings

USUAL_PORT = 8000


def main(argv: Sequence[str] | None = None) -> int:
    args = parser().parse_args(argv)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("cart").setLevel(logging.INFO)
    try:
        return int(args.run(args))
    except (BuildError, OSError, ValueError) as error:
        if args.traceback:
            raise
        print(f"cart-lab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="cart-lab", description="The Rare Class: an article and lab on class imbalance."
    )
    top.add_argument("--version", action="version", version=metadata.version("cart-lab"))
    top.add_argument("--traceback", action="store_true", help="show where an error came from")
    commands = top.add_subparsers(dest="command", required=True)

    build = commands.add_parser("build", help="build the site and its single-file copy")
    build.set_defaults(run=run_build)
    build.add_argument(
        "--out", type=Path, default="dist", metavar="DIR", help="where to write (default: dist)"
    )
    build.add_argument(
        "--data",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="tables of your own to offer in the lab; every reader gets a copy",
    )
    build.add_argument(
        "--drop-data",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="tables to take out of the site; it keeps the others from its last build",
    )

    own = build.add_mutually_exclusive_group()
    own.add_argument(
        "--lesson", type=Path, metavar="FILE.md", help="a lesson of your own, to open at #lesson"
    )
    own.add_argument(
        "--drop-lesson", action="store_true", help="take out the lesson of the site's last build"
    )

    serve = commands.add_parser("serve", help="serve a built site")
    serve.set_defaults(run=run_serve)
    serve.add_argument(
        "folder", type=Path, nargs="?", metavar="DIR", help="default: dist, built if it is missing"
    )
    serve.add_argument(
        "--host", default="127.0.0.1", help="0.0.0.0 lets other machines in (default: 127.0.0.1)"
    )
    serve.add_argument("--port", type=port, help=f"default: {USUAL_PORT}, or else any free port")

    comparison = commands.add_parser("compare", help="cross-validate every remedy on a table")
    comparison.set_defaults(run=compare.run)
    compare.add_arguments(comparison)

    decision = commands.add_parser(
        "decide", help="choose which cases to flag, from what errors cost"
    )
    decision.set_defaults(run=decide.run)
    decide.add_arguments(decision)

    marking = commands.add_parser("mark", help="mark the answers to a lesson, as CSV")
    marking.set_defaults(run=mark.run)
    mark.add_arguments(marking)

    listing = commands.add_parser("settings", help="list what a link may set in each figure")
    listing.set_defaults(run=settings.run)
    listing.add_argument("figure", nargs="?", help="default: all of them")
    return top


def port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"must be a number from 0 to 65535, not {text!r}")
    return int(text)


def run_build(args: argparse.Namespace) -> int:
    from cart.publish.build import build  # The other commands need not wait for the figures.

    build(args.out, args.data, args.drop_data, args.lesson, args.drop_lesson)
    print(f"Built {args.out}. Host the folder, or hand out {args.out / 'offline.html'}.")
    if args.lesson:
        print("The lesson is at #lesson, and under Lesson at the top of the page.")
    return 0


def run_serve(args: argparse.Namespace) -> int:
    folder = args.folder or Path("dist")
    if not (folder / "index.html").is_file():
        if args.folder:
            raise BuildError(f"{folder} has no index.html: run cart-lab build --out {folder}")
        run_build(parser().parse_args(["build", "--out", str(folder)]))
    with listen(folder, args.host, args.port) as server:
        print(f"Serving at {server.url} (Ctrl+C stops it)", flush=True)
        if args.host in ("0.0.0.0", "::"):
            print("Others open the same port at this machine's network address.", flush=True)
        server.serve_forever()
    return 0


def listen(folder: Path, host: str, port: int | None) -> Server:
    wanted = USUAL_PORT if port is None else port
    try:
        return Server(folder, host, wanted)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return Server(folder, host, 0)
        raise BuildError(
            f"Cannot listen on {host} port {wanted} ({error.strerror}): "
            "choose another --host or --port."
        ) from error
