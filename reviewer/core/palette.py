"""The colours and line styles of boxes, in the window and the reports.

The colours come from the Okabe-Ito set, which stays distinct under colour blindness, brightened to read on
photos. Line style repeats them: TP solid, FP dashed, FN dotted.
"""

from typing import NamedTuple

TP = "#3DB2FF"
FP = "#FF7A2F"
FN = "#FFE14A"
IGNORED = "#A9B0BA"
LABEL = "#FFFFFF"
"""A label shown beside a prediction, or where there is no run to give it a status."""
FIX = "#2EE6A6"
"""What a suspect label would become."""

ON_WHITE = {TP: "#0072B2", FP: "#C84A00", FN: "#8F7400", IGNORED: "#6B7280", LABEL: "#1F2937"}
"""The same hues, dark enough for text on a light page."""


class Style(NamedTuple):
    color: str
    dashes: tuple[int, int] | None = None
    """Pixels on and off, for a line that is 2 pixels wide."""


STYLES = {
    "tp": Style(TP),
    "fp": Style(FP, (10, 4)),
    "fn": Style(FN, (3, 2)),
    "ignored": Style(IGNORED, (2, 5)),
    "below": Style(IGNORED, (2, 5)),
    "label": Style(LABEL),
}
"""By the name of each `Status`, in lower case; and for a label without one."""
