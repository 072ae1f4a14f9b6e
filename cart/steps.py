"""Long jobs are generators that yield their progress, so a caller can pause or drop them."""

from collections.abc import Callable, Generator

type Steps[T] = Generator[float, None, T]
"""Yields the share of the job that is done, from 0 to 1, and returns its result."""


def finish[T](steps: Steps[T], watch: Callable[[float], object] = lambda done: None) -> T:
    """Run a job to its end. `watch` is told of its progress."""
    while True:
        try:
            watch(next(steps))
        except StopIteration as end:
            result: T = end.value
            return result


def part[T](steps: Steps[T], start: float, end: float) -> Steps[T]:
    """Run a job as the part from `start` to `end` of a longer one."""
    while True:
        try:
            done = next(steps)
        except StopIteration as stop:
            result: T = stop.value
            return result
        yield start + done * (end - start)
