"""Roboflow's Keras YOLO text: a line for each photo, with its name and `x1,y1,x2,y2,class` for each box."""

import re

from reviewer.formats.disk import MAX_FILE_BYTES, PHOTO_END, Disk
from reviewer.formats.format import Format
from reviewer.formats.parsing.text_rows import numbered_lines
from reviewer.formats.rows import MAX_CLASS_ID, Collector, Fault, Rows, bad_row, whole

_LINE = re.compile(rf"\s*(.+{PHOTO_END})(\s.*)?")
_FIRST_BOX = re.compile(rf"{PHOTO_END}\s(?<![\r\n])\s*?(-?[\d.]+,){{4}}\d+(\s|$)")


def recognises(sample: str) -> bool:
    return bool(_FIRST_BOX.search(sample))


def read(paths: list[str], disk: Disk) -> Rows:
    path, collector, images = paths[0], Collector(), dict[str, int]()
    for place, line in numbered_lines(disk.text(path, MAX_FILE_BYTES // 4)):
        if not (found := _LINE.fullmatch(line)):
            collector.faults.append(Fault(-1, bad_row(path, place + 1)))
            continue
        if found[1] not in images:
            images[found[1]] = collector.start(found[1])
        for box in (found[2] or "").split():
            try:
                _add(collector, images[found[1]], box.split(","))
            except ValueError:
                collector.faults.append(Fault(images[found[1]], bad_row(path, place + 1)))
    rows = collector.rows()
    rows.named = False
    return rows


def _add(collector: Collector, image: int, fields: list[str]) -> None:
    if len(fields) != 5 or (class_id := whole(fields[4])) is None or not 0 <= class_id < MAX_CLASS_ID:
        raise ValueError(fields)
    collector.add(image, str(class_id), list(map(float, fields[:4])), 0)


FORMAT = Format("Keras YOLO", recognises, read, class_list="found")
