"""Lend a comparison's folds to more Pythons, each in a browser worker of its own.

Workers share no memory, so the page carries each job and its fold between them as text.
"""

import pickle
from binascii import a2b_base64, b2a_base64
from typing import Any

from cart.evaluate.jobs import Queue
from cart.evaluate.remedies import REMEDIES, as_remedy
from cart.evaluate.validation import fold_steps
from cart.steps import finish

LARGEST_BYTES = 16 * 2**20  # every helper needs its own copy of the rows


def can_lend(queue: Queue) -> bool:
    return queue.data is not None and queue.data.X.nbytes <= LARGEST_BYTES


def lend(queue: Queue) -> dict[str, Any]:
    """The next job that can travel, if any. The reader's own code stays where it was run."""
    if not can_lend(queue):
        return {}
    for number in queue.waiting:
        split, pipeline = queue.jobs[number]
        if as_remedy(pipeline.remedy) in REMEDIES.values():
            queue.waiting.remove(number)
            return {"number": number, "task": _text((queue.data, split, pipeline, queue.tune))}
    return {}


def work(task: str) -> dict[str, str]:
    return {"fold": _text(finish(fold_steps(*pickle.loads(a2b_base64(task)))))}


def deliver(queue: Queue, number: int, fold: str) -> None:
    queue.done.setdefault(number, pickle.loads(a2b_base64(fold)))


def _text(thing: object) -> str:
    return b2a_base64(pickle.dumps(thing), newline=False).decode("ascii")
