"""The ways in which detectors lay out their outputs. A new one is a module and an entry in `LAYOUTS`."""

from reviewer.inference.layouts import (
    anchored,
    boxes_and_scores,
    darknet,
    detr,
    distances,
    end_to_end,
    objectness,
    yolov1,
    yolov8,
)

LAYOUTS = {
    layout.name: layout
    for module in (
        yolov8,
        objectness,
        end_to_end,
        detr,
        boxes_and_scores,
        distances,
        darknet,
        anchored,
        yolov1,
    )
    for layout in module.LAYOUTS
}
