"""The commands that choose a tool for the mouse, or the shape that is compared."""

from reviewer.core.shapes import Skeleton
from reviewer.core.tables import Label
from reviewer.gui.canvas import tools
from reviewer.gui.commands.context import Context
from reviewer.gui.state import selection
from reviewer.gui.state.outlines import skeletons_of
from reviewer.gui.state.session import Session
from reviewer.gui.state.sketches import KeypointSketch, PolygonSketch, RotatedSketch, Sketch

BRUSH_SIZES = (1, 2, 4, 6, 10, 16, 24, 36, 56, 90, 140, 220, 400)
"""The widths that the keys step through, in image pixels."""


def in_use(name: str, context: Context) -> bool:
    return context.canvas.tool is not None and context.canvas.tool.name == name


def toggle_tool(name: str, context: Context) -> None:
    session, canvas = context.session, context.canvas
    given = name, session, canvas.viewport
    if in_use(name, context):
        canvas.use(None)
    elif name in ("brush", "erase"):
        canvas.use(tools.Brush(*given))
    else:
        sketch = _sketch(session, name)
        canvas.use(tools.SketchTool(*given, sketch) if sketch else tools.BoxTool(*given))
    canvas.setFocus()


def step_brush(step: int, context: Context) -> None:
    """To the next larger (1) or smaller (-1) size."""
    now = context.session.brush_size
    resize_brush(context, next((size for size in BRUSH_SIZES[::step] if (size - now) * step > 0), now))


def resize_brush(context: Context, size: int) -> None:
    context.session.brush_size = size
    context.canvas.mode_changed.emit()
    context.canvas.update()


def next_shape(context: Context) -> None:
    review = context.session.review
    context.session.set_shape(review.shapes[(review.shapes.index(review.shape) + 1) % len(review.shapes)])


def _sketch(session: Session, tool: str) -> Sketch | None:
    """For the shape in force, as far as the label file can hold it. None stands for a box."""
    shape = selection.own_shape(session) if tool == "draw_shape" else session.review.shape
    label = Label(-1, session.image, -1, (0, 0, 0, 0), 0)
    label = selection.selected_labels(session)[0] if tool == "extend" else label
    drawable = session.review.drawable_shapes(session.image)
    if shape == "keypoints":
        skeleton = _skeleton(session, label)
        return KeypointSketch(label, skeleton) if skeleton and shape in drawable else None
    if shape == "mask" and shape in drawable:
        return PolygonSketch(label)
    return RotatedSketch(label) if shape != "box" and {"rotated", "mask"} & {*drawable} else None


def _skeleton(session: Session, label: Label) -> Skeleton | None:
    """The label's own; else that of its class, or of the class that a new one would get; else any."""
    skeletons, classes = skeletons_of(session.review.labels), session.review.classes
    cls = label.cls if label.id >= 0 else session.new_class
    own = label.shape if label.shape and label.shape.keypoints else None
    fitting = [one for one in skeletons if own is None or 3 * len(one.names) == len(own.keypoints)]
    name = own.skeleton if own else classes[cls] if classes else ""
    return min(fitting, key=lambda one: (one.name != name, one.name != ""), default=None)
