"""Remember each stage of an experiment by what it depends on."""

from collections.abc import Callable, Hashable
from typing import Any

from cart.steps import Steps


class Cache:
    """Results of pure functions. They are shared, so whoever gets one must not change it."""

    def __init__(self) -> None:
        self.entries: dict[Hashable, Any] = {}

    def get(self, key: Hashable) -> Any:
        return self.entries.get(key)

    def put[T](self, key: Hashable, value: T) -> T:
        self.entries[key] = value
        return value

    def call[T, *Arguments](self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """`function(*arguments)`, worked out only the first time."""
        known: T | None = self.get(key := self._key(function, *arguments))
        return self.put(key, function(*arguments)) if known is None else known

    def steps[T, *Arguments](
        self, job: Callable[[*Arguments], Steps[T]], *arguments: *Arguments
    ) -> Steps[T]:
        """The same for a long job."""
        known: T | None = self.get(key := self._key(job, *arguments))
        return self.put(key, (yield from job(*arguments))) if known is None else known

    def _key(self, *parts: object) -> Hashable:
        # A cache that held itself would outlive its owner until the next garbage collection.
        return tuple([part for part in parts if part is not self])
