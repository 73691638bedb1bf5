"""What the window's parsing process runs. It is a module of its own so that the process never loads Qt."""

from contextlib import suppress

from reviewer.core.i18n import set_language
from reviewer.formats.loading import load_dataset, load_run, reading_ahead
from reviewer.formats.options.inputs import Inputs
from reviewer.review.review import Review
from reviewer.review.store.database import Store


def fill_cache(inputs: Inputs, language: str, runs: bool) -> None:
    """It writes no label file: any error, and an interrupted save, is left to the load that follows."""
    with suppress(Exception):
        set_language(language)  # the notes are cached as text
        with reading_ahead(inputs):
            dataset = load_dataset(inputs)
            for path in inputs.predictions if runs else ():
                load_run(path, dataset, inputs)
        stored = Store(dataset).read()
        if stored.files and not stored.interrupted:
            Review(inputs, resume=True)  # for the originals of the files that have been saved
