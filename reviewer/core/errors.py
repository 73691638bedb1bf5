"""The exceptions that reach users as messages."""

from collections.abc import Sequence


class InputError(Exception):
    """Something that the user gave cannot be used. The message names it and says what to do."""


class AmbiguousInput(InputError):
    """The data allows several readings, and `option` must be set to one of `choices`."""

    def __init__(self, message: str, option: str = "", choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.option = option
        self.choices = tuple(choices)


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
