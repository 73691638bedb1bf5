"""Parsing big files in a second process, since a thread would hold the GIL. This module never loads Qt."""

import multiprocessing
from collections.abc import Callable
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
    if is_heavy(inputs):
        in_process(fill_cache, (inputs, language(), runs), lambda: progress(0, 0))


def in_process(
    work: Callable[..., object], arguments: tuple[object, ...], meanwhile: Callable[[], object]
) -> bool:
    """Wait for work in a new process, and say whether it ended well. If `meanwhile` raises, it is killed."""
    import_module("cv2")  # while another thread loads it, the `sys.path` that the process copies is wrong
    process = multiprocessing.get_context("spawn").Process(target=work, args=arguments)
    process.start()
    try:
        while process.is_alive():
            meanwhile()
            process.join(0.02)
    finally:
        process.kill()
        process.join()
    return process.exitcode == 0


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
