"""The status colours of the window and the reports.

They come from the Okabe-Ito set, which stays distinct under colour blindness, brightened to read on
photos. Line style repeats them: TP solid, FP dashed, FN dotted.
"""

TP = "#3DB2FF"
FP = "#FF7A2F"
FN = "#FFE14A"
IGNORED = "#A9B0BA"
LABEL = "#FFFFFF"
"""A label shown beside a prediction, or where there is no run to give it a status."""

ON_WHITE = {TP: "#0072B2", FP: "#C84A00", FN: "#8F7400", IGNORED: "#6B7280", LABEL: "#1F2937"}
"""The same hues, dark enough for text on a light page."""
