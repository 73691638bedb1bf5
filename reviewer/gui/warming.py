"""What the window's parsing process runs. It is a module of its own so that the process never loads Qt."""

from contextlib import suppress

from reviewer.core.errors import InputError
from reviewer.core.text import set_language
from reviewer.formats.inputs import Inputs
from reviewer.review.opening import open_review
from reviewer.review.review import Review


def fill_cache(inputs: Inputs, language: str, runs: bool) -> None:
    """Bad input is left for the load that follows to report."""
    set_language(language)  # the notes are cached as text
    with suppress(InputError):
        (open_review if runs else Review)(inputs, resume=True)
