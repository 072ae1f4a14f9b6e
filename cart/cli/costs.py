"""The options that say what errors cost."""

import argparse

from cart.evaluate.decision import Costs


def add_arguments(parser: argparse.ArgumentParser, required: bool) -> None:
    add = parser.add_argument
    for name, what in {"miss": "a positive that is passed", "false-alarm": "a wrong flag"}.items():
        add(f"--{name}", type=cost, required=required, metavar="COST", help=f"the cost of {what}")
    add(
        "--capacity",
        type=share,
        default=1.0,
        metavar="SHARE",
        help="the most of the cases that can be flagged, such as 0.05 or 5%% (default: all)",
    )


def read(args: argparse.Namespace) -> Costs:
    return Costs(args.miss, args.false_alarm, args.capacity)


def cost(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        plain = f"must be a plain number such as 25000 or 0.5, not {text!r}"
        raise argparse.ArgumentTypeError(plain) from None


def share(text: str) -> float:
    return float(text.removesuffix("%") + "e-2") if text.endswith("%") else float(text)
