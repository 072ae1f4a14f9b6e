"""The worker's cache, which keeps to a memory budget."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from cart.evaluate import Cache

BUDGET = 48 * 2**20  # bytes


def weigh(thing: object) -> int:
    """Roughly the bytes that an object's arrays hold."""
    if isinstance(thing, np.ndarray):
        return thing.nbytes
    parts = thing if isinstance(thing, tuple | list) else getattr(thing, "__dict__", {}).values()
    return 64 + sum(map(weigh, parts))


class BoundedCache(Cache):
    """Drops what was used longest ago, but never what a figure is showing."""

    def __init__(self) -> None:
        super().__init__()  # each entry is a value and its size, oldest first
        self.size = 0
        self.in_use: dict[str, set[Hashable]] = {}
        self.user = ""

    def serve(self, user: str, afresh: bool) -> None:
        """Say which job is asking. `afresh` lets go of what its last scene used."""
        self.user = user
        if afresh:
            self._trim()
            self.in_use[user] = set()

    def get(self, key: Hashable) -> Any:
        if key not in self.entries:
            return None
        self.entries[key] = entry = self.entries.pop(key)
        self.in_use.get(self.user, set()).add(key)
        return entry[0]

    def put[T](self, key: Hashable, value: T) -> T:
        self.size -= self.entries.pop(key, (None, 0))[1]
        self.entries[key] = value, weigh(value)
        self.size += self.entries[key][1]
        if self.user:
            self.in_use[self.user].add(key)
        else:  # a request that shows nothing
            self._trim()
        return value

    def _trim(self) -> None:
        if self.size <= BUDGET:
            return
        shown = set().union(*self.in_use.values())
        for key in list(self.entries):
            if key not in shown and self.size > 0.9 * BUDGET:
                self.size -= self.entries.pop(key)[1]
