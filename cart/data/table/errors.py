"""What goes wrong with a table."""


class TableError(ValueError):
    """The file cannot be used as asked. The message names the cause."""


class Question(TableError):
    """The file can be read in several ways. Call again with `argument` set to one of `options`.

    `options` maps each answer to a few words that describe it.
    """

    def __init__(self, message: str, argument: str, options: dict[str, str]) -> None:
        super().__init__(message)
        self.argument, self.options = argument, options


class AmbiguousTarget(Question):
    """The target column or its positive value must be chosen. `choices` is as `Sheet.choices`."""

    def __init__(
        self,
        message: str,
        choices: dict[str, dict[str, int]] | None = None,
        argument: str = "target",
        options: dict[str, str] | None = None,
    ) -> None:
        super().__init__(message, argument, options or {})
        self.choices = choices or {}
