"""CSV with a header, Open Images' included: a file name, a class and a box in each row."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import islice

from reviewer.core.errors import InputError
from reviewer.core.text import tr
from reviewer.formats.disk import MAX_FILE_BYTES, Disk
from reviewer.formats.rows import CROWD, DIFFICULT, Collector, Rows, bad_row, number, truthy, units_of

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
class _Header:
    line: int
    delimiter: str
    columns: dict[str, int]
    layout: str
    box: list[str]
    cells: list[str]


def recognises(sample: str) -> bool:
    header = _find_header(sample, ())
    return header is not None and ("file" in header.columns or "\ufffd" in "".join(header.cells))


def _find_header(text: str, needed: tuple[str, ...] = ("file", "class")) -> _Header | None:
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
                    return _Header(index, delimiter, columns, layout, roles.split(), cells)
    return None


def read(paths: list[str], disk: Disk) -> Rows:
    path = paths[0]
    text = disk.text(path, MAX_FILE_BYTES // 4)
    header = _find_header(text)
    if header is None:
        raise InputError(
            tr("{path} needs a header that names the file, class, xmin, ymin, xmax and ymax.", path=path)
        )
    lines = islice(io.StringIO(text, newline=None), header.line + 1, None)
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    collector, images = Collector(), dict[str, int]()
    try:
        for cells in reader:
            if not any(cell.strip() for cell in cells) or cells == header.cells:
                continue
            try:
                _add_row(collector, images, header, cells)
            except ValueError:
                collector.faults.append((-1, bad_row(path, header.line + 1 + reader.line_num)))
    except csv.Error:
        raise InputError(bad_row(path, header.line + 1 + reader.line_num)) from None
    rows = collector.rows()
    rows.layout, rows.units = header.layout, units_of(rows.values)
    rows.certain = header.box[0] != "x"
    return rows


def _add_row(collector: Collector, images: dict[str, int], header: _Header, cells: list[str]) -> None:
    row = {role: cells[at].strip() if at < len(cells) else "" for role, at in header.columns.items()}
    name, sides = row["file"], [row[role] for role in header.box]
    if not name or any(cell.strip() for cell in cells[len(header.cells) :]):
        raise ValueError(cells)  # Extra cells mean that a comma inside a value has shifted the others.
    if not row["class"] and not any(sides):  # An image with no boxes, unless the row is a footnote.
        if not re.search(r"\.\w{3,4}$|^\w*\d\w*$", name):
            raise ValueError(cells)
        box = None
    else:
        box = [_quantity(side) for side in sides]
    if name not in images:
        images[name] = collector.start(name, *(_size(row.get(side, "")) for side in ("image_w", "image_h")))
    if box:
        flags = CROWD * truthy(row.get("crowd")) | DIFFICULT * truthy(row.get("difficult"))
        score = _quantity(row["score"]) if row.get("score") else None
        collector.add(images[name], row["class"], box, 0, flags, score)


def _size(text: str) -> str:
    """Sizes are whole, so "1,920" has a thousands separator."""
    return re.sub(r"[,.\s'](?=\d{3}\b)(?!000$)", "", text)


def _quantity(text: str) -> float:
    """A number as a spreadsheet shows it: with a percent sign, or with thousands and decimals both marked."""
    try:
        return float(text)
    except ValueError:
        text = re.sub(r"[\s']", "", text).replace("−", "-")
    if "," in text and "." in text:
        text = text.replace(min(",.", key=text.index), "")
    return number(text[:-1]) / 100 if text.endswith("%") else number(text)
