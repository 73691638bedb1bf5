"""What the window's parsing process runs. It is a module of its own so that the process never loads Qt."""

from reviewer.core.text import set_language
from reviewer.formats import loading
from reviewer.formats.inputs import Inputs


def fill_cache(inputs: Inputs, language: str) -> None:
    set_language(language)  # the notes are cached as text
    loading.warm(inputs)
