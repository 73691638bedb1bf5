"""Reading many small files, so that one damaged file costs only its own image."""

from collections.abc import Callable

from reviewer.core.errors import InputError
from reviewer.formats.disk import Disk, EncodingError
from reviewer.formats.rows import Collector, Fault, Rows


def read_each(paths: list[str], disk: Disk, read_one: Callable[[str, Disk, Collector], None]) -> Rows:
    """`read_one` starts exactly one image, or raises `InputError` before it does."""
    collector = Collector()
    for _, path in disk.reporting(paths):
        try:
            read_one(path, disk, collector)
        except EncodingError:
            raise
        except InputError as error:
            collector.faults.append(Fault(collector.start(""), str(error), whole_file=True))
    return collector.rows()
