"""What the four numbers of a plain label row are."""

import numpy as np

from reviewer.core.arrays import Floats
from reviewer.core.i18n import tr
from reviewer.core.notes import Note
from reviewer.core.tables import Images
from reviewer.formats.discover.sources import Source
from reviewer.formats.evidence import MEANINGS, fitting_layouts, misfits, sample_of, undecided
from reviewer.formats.options.inputs import LAYOUTS, Inputs
from reviewer.formats.registry import FORMATS
from reviewer.formats.rows import Rows


def infer_layout(rows: Rows, images: Images, scale: Floats | None, source: Source, inputs: Inputs) -> None:
    """Set `rows.layout`, from whether the boxes fit their images."""
    if inputs.label_layout or not len(rows.values):
        rows.layout = inputs.label_layout or rows.layout
        return
    sample = sample_of(len(rows.values))
    values = rows.values[sample] * (1 if scale is None else np.tile(scale[sample], 2))
    frame = images.frames[rows.image[sample]]
    misfit = misfits(values, frame, LAYOUTS)
    fitting = fitting_layouts(misfit, frame)
    if FORMATS[source.format].bare_rows and rows.units == "fractions":
        # YOLO's own layout stands unless it puts many boxes outside, and another puts next to none.
        if misfit[rows.layout] < max(0.1, 4 / len(sample)) or min(misfit.values()) > 0.02:
            return
        fitting = [rows.layout, *fitting] if source.standard else fitting
        rows.layout = ""
    elif min(misfit.values()) > 0.5 and len(sample) >= 4:
        fitting, rows.layout = list(LAYOUTS), ""  # That one fits least badly is no evidence for it.
    if rows.layout not in fitting and len(fitting) > 1:
        raise undecided(source.place, "label_layout", fitting)
    rows.layout = rows.layout if rows.layout in fitting else fitting[0]
    text = tr(
        "Labels are read as {layout}, in {units}: that fits the images best.",
        layout=tr(MEANINGS[rows.layout]),
        units=tr(MEANINGS[rows.units]),
    )
    rows.notes.append(Note("label-layout", text, option="label_layout", choices=LAYOUTS))
