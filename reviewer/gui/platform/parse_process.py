"""Parsing big files in a second process, since a thread would hold the GIL. This module never loads Qt."""

import multiprocessing
from contextlib import suppress
from importlib import import_module

from reviewer.core.i18n import language, set_language
from reviewer.core.progress import Progress
from reviewer.formats.discover.preview import is_heavy
from reviewer.formats.loading import load_dataset, load_run, reading_ahead
from reviewer.formats.options.inputs import Inputs
from reviewer.review.review import Review
from reviewer.review.store.stores import Stores


def cache_big_files(inputs: Inputs, progress: Progress, *, runs: bool = True) -> None:
    """If the files are big, have another process parse them into the cache, and wait for it."""
    if not is_heavy(inputs):
        return
    import_module("cv2")  # while another thread loads it, the `sys.path` that the process copies is wrong
    parser = multiprocessing.get_context("spawn").Process(target=fill_cache, args=(inputs, language(), runs))
    parser.start()
    try:
        while parser.is_alive():
            progress(0, 0)
            parser.join(0.02)
    finally:
        parser.kill()
        parser.join()


def fill_cache(inputs: Inputs, language_code: str, runs: bool) -> None:
    """It writes no label file: any error, and an interrupted save, is left to the load that follows."""
    with suppress(Exception):
        set_language(language_code)  # the notes are cached as text
        with reading_ahead(inputs):
            dataset = load_dataset(inputs)
            for path in inputs.predictions if runs else ():
                load_run(path, dataset, inputs)
        with (stores := Stores(dataset, inputs)).reading() as transaction:
            stored, _ = stores.contents(transaction, lambda file: False)
        if stored.files and not stored.promised:
            Review(inputs, resume=True)  # for the originals of the files that have been saved
