"""CSV with a header, Open Images' included: a file name, a class and a box in each row."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING

from reviewer.core.errors import InputError
from reviewer.core.i18n import tr
from reviewer.formats.disk import MAX_FILE_BYTES, Disk
from reviewer.formats.format import Format
from reviewer.formats.rows import CROWD, DIFFICULT, Collector, Fault, Rows, bad_row, number, truthy, units_of

if TYPE_CHECKING:
    from _csv import Reader

_HEADINGS = {
    "file": "filename file imagename imagepath filepath image img path imageid 文件名 文件 图片 图像",
    "class": "classname class labelname label categoryname category name classid categoryid cls 类别 标签",
    "score": "score confidence conf probability prob 置信度 分数",
    "x1": "xmin x1 left xtl",
    "y1": "ymin y1 top ytl",
    "x2": "xmax x2 right xbr",
    "y2": "ymax y2 bottom ybr",
    "x": "bboxx x",
    "y": "bboxy y",
    "cx": "xcenter centerx xcentre cx xc",
    "cy": "ycenter centery ycentre cy yc",
    "w": "bboxwidth boxwidth bboxw w width",
    "h": "bboxheight boxheight bboxh h height",
    "image_w": "imagewidth imgwidth width",
    "image_h": "imageheight imgheight height",
    "crowd": "isgroupof iscrowd crowd",
    "difficult": "difficult ignore",
}
_BOXES = (("xyxy", "x1 y1 x2 y2"), ("cxcywh", "cx cy w h"), ("xywh", "x1 y1 w h"), ("xywh", "x y w h"))
_TITLE_LINES = 30


@dataclass(frozen=True)
class Header:
    line: int
    """The last line before the rows, counted from 0."""
    delimiter: str
    columns: dict[str, int]
    layout: str
    box: list[str]
    cells: list[str]


def recognises(sample: str) -> bool:
    header = _find_header(sample, ())
    return header is not None and ("file" in header.columns or "\ufffd" in "".join(header.cells))


def _find_header(text: str, needed: tuple[str, ...] = ("file", "class")) -> Header | None:
    """The first line that, cut at one of the usual delimiters, names the columns."""
    for index, line in enumerate(islice(io.StringIO(text[: 1 << 16], newline=None), _TITLE_LINES)):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            plain = [re.sub(r"\(.*?\)|[\W_]", "", cell[:100].lower()) for cell in cells]
            found = {
                role: [plain.index(w) for w in words.split() if w in plain]
                for role, words in _HEADINGS.items()
            }
            columns = {role: places[0] for role, places in found.items() if places}
            for layout, roles in _BOXES:
                if all(role in columns for role in (*needed, *roles.split())):
                    if layout != "xyxy" and columns.get("image_w") == columns["w"]:
                        columns = {role: at for role, at in columns.items() if not role.startswith("image_")}
                    return Header(index, delimiter, columns, layout, roles.split(), cells)
    return None


def read(paths: list[str], disk: Disk) -> Rows:
    path = paths[0]
    text = disk.text(path, MAX_FILE_BYTES // 4)
    header = _find_header(text)
    if header is None:
        raise InputError(
            tr("{path} needs a header that names the file, class, xmin, ymin, xmax and ymax.", path=path)
        )
    return read_table(text, header, path)


def read_table(text: str, header: Header, path: str) -> Rows:
    reader, collector, images = _reader(text, header), Collector(), dict[str, int]()
    try:
        for cells in reader:
            if not any(cell.strip() for cell in cells) or cells == header.cells:
                continue
            try:
                _add_row(collector, images, header, cells)
            except ValueError:
                collector.faults.append(Fault(-1, bad_row(path, header.line + 1 + reader.line_num)))
    except csv.Error:
        raise InputError(bad_row(path, header.line + 1 + reader.line_num)) from None
    _refuse_thousands(text, header, path)
    rows = collector.rows()
    rows.layout, rows.units = header.layout, units_of(rows.values)
    rows.certain = header.box[0] != "x"
    return rows


def _add_row(collector: Collector, images: dict[str, int], header: Header, cells: list[str]) -> None:
    row = {role: cells[at].strip() if at < len(cells) else "" for role, at in header.columns.items()}
    name, sides = row["file"], [row[role] for role in header.box]
    shifted = any(cell.strip() for cell in cells[len(header.cells) :])  # By a comma inside a value.
    background = not any(sides) and re.search(r"\.\w{3,4}$|^\w*\d\w*$", name)  # Not a footnote.
    if not name or shifted or not (row["class"] or background):
        raise ValueError(cells)
    box = [_quantity(side) for side in sides] if row["class"] else None
    if name not in images:
        size = ("".join(row.get(side, "").split()) for side in ("image_w", "image_h"))
        images[name] = collector.start(name, *size)
    if box:
        flags = CROWD * truthy(row.get("crowd")) | DIFFICULT * truthy(row.get("difficult"))
        score = _quantity(row["score"]) if row.get("score") else None
        collector.add(images[name], row["class"], box, 0, flags, score)


def _refuse_thousands(text: str, header: Header, path: str) -> None:
    """If every number with a comma is like "1,200", nothing says whether that is 1.2 or 1200."""
    columns = [at for role, at in header.columns.items() if role in (*header.box, "image_w", "image_h")]
    for mark in "," if header.delimiter == "," else ",.":
        reader, grouped = _reader(text, header), re.compile(rf"[1-9]\d?[{mark}]\d{{3}}([,.]\d+)?")
        marked = (
            cells[at].strip() for cells in reader for at in columns if at < len(cells) and mark in cells[at]
        )
        found = grouped.fullmatch(next(marked, ""))
        line = header.line + 1 + reader.line_num
        if found and all(later and not later[1] for later in chain([found], map(grouped.fullmatch, marked))):
            message = tr(
                "{path}, line {line}: “{value}” may be a decimal or a number in the thousands. "
                "Save the file without thousands separators.",
                path=path,
                line=line,
                value=found[0],
            )
            raise InputError(message)


def _reader(text: str, header: Header) -> "Reader":
    lines = islice(io.StringIO(text, newline=None), header.line + 1, None)
    return csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)


def _quantity(text: str) -> float:
    """A number as a spreadsheet shows it: with a percent sign, or with thousands and decimals both marked."""
    try:
        return float(text)
    except ValueError:
        text = re.sub(r"[\s']", "", unicodedata.normalize("NFKC", text)).replace("−", "-")
    if "," in text and "." in text:
        text = text.replace(min(",.", key=text.index), "")
    return number(text[:-1]) / 100 if text.endswith("%") else number(text)


def _has_scores(sample: str) -> bool:
    return bool(re.search(r"(?i)score|conf", sample.partition("\n")[0])) and "IsGroupOf" not in sample


FORMAT = Format("CSV", recognises, read, class_list="if given", has_scores=_has_scores)
