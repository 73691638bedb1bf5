"""Looking for copies in a second process, where its many small steps cannot keep the GIL from the window."""

import ctypes
import multiprocessing
from contextlib import suppress
from typing import TYPE_CHECKING

from reviewer.core import tuning
from reviewer.core.errors import InputError
from reviewer.core.i18n import language, set_language, tr
from reviewer.core.progress import Progress
from reviewer.formats.options.inputs import Inputs
from reviewer.gui.platform.parse_process import in_process

if TYPE_CHECKING:
    from reviewer.analysis.copies import Copies


def search(inputs: Inputs, most: int | None, progress: Progress) -> "Copies | None":
    """The process fills the cache, which is then read here. `most` is as for `copies_if_few`."""
    done, too_many = (multiprocessing.get_context("spawn").RawValue(ctypes.c_int) for _ in range(2))
    arguments = inputs, most, language(), done, too_many
    if not in_process(_fill_cache, arguments, lambda: progress(done.value, 100)):
        raise InputError(tr("The search ended early, perhaps for lack of memory."))
    return None if too_many.value else _found(inputs, most, lambda _, total: progress(done.value, 100))


def _fill_cache(
    inputs: Inputs, most: int | None, language_code: str, done: ctypes.c_int, too_many: ctypes.c_int
) -> None:
    """Bad input is left to the reading that follows."""
    tuning.lower_thread_priority()
    set_language(language_code)
    with suppress(InputError, OSError):
        found = _found(inputs, most, lambda hundredths, _: setattr(done, "value", hundredths))
        too_many.value = found is None


def _found(inputs: Inputs, most: int | None, progress: Progress) -> "Copies | None":
    from reviewer.analysis.copies import copies_if_few, copies_in

    return copies_in(inputs, progress) if most is None else copies_if_few(inputs, most, progress)
