"""Opening a model, working out what it is, and finding boxes with it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cache

import numpy as np

from reviewer.core.arrays import Ints, Pixels, concatenated
from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.core.i18n import later, tr
from reviewer.inference.detect.letterbox import Placement, Preparer
from reviewer.inference.layouts import LAYOUTS
from reviewer.inference.layouts.base import Candidates, Decoder, Floor, Trial
from reviewer.inference.layouts.values import are_probabilities
from reviewer.inference.profile import Feed, Profile
from reviewer.inference.runtime.network import Network, Tensor, describe
from reviewer.inference.runtime.providers import RuntimeFailure
from reviewer.inference.settings import MAX_SIDE, ModelSettings

_STRIDE = 32
_BOX_ROWS = range(4, 8)
"""The lengths of one box with any of a score, a class and a place in the batch."""


class Detector:
    """A network with its layout settled by a trial on `photo`. Safe to use from several threads."""

    def __init__(self, network: Network, settings: ModelSettings, photo: Pixels) -> None:
        self.network, self._settings = network, settings
        self._operators = cache(network.file.operators)
        if settings.layout not in (None, *LAYOUTS):
            text = later("There is no layout {name}. Choose from {names}.")
            raise InputError(tr(text, name=settings.layout, names=", ".join(LAYOUTS)))
        first = self._feed(LAYOUTS[settings.layout].feed if settings.layout else Feed())
        trial = self._try(first, photo)
        layout, self.decoder = self._recognise(trial, settings.layout)
        feed = self._feed(LAYOUTS[layout].feed)
        if feed.size != first.size:
            trial = self._try(feed, photo)
            _, self.decoder = self._recognise(trial, layout)
        self.preparer = Preparer(feed, network.dtype)
        self.profile = Profile(
            layout=layout,
            feed=feed,
            anchors=self.decoder.anchors,
            class_count=self.decoder.class_count,
            names=network.names,
            needs_nms=self.decoder.needs_nms,
            nms_inside=self.decoder.nms_inside or (network.has_nms and not self.decoder.needs_nms),
            fixed_size=bool(network.fixed_width and network.fixed_height),
            fixed_batch=network.fixed_batch,
            inputs=network.input_summary,
            outputs=self._shapes(trial),
            describes_itself=bool(network.names) and "stride" in network.metadata,
            extras=self.decoder.extras,
            feed_varies=LAYOUTS[layout].feed_varies,
        )

    def on(self, network: Network) -> "Detector":
        """The same detector, on a rewritten form of its network."""
        other = copy(self)
        other.network, other.preparer = network, Preparer(self.profile.feed, network.dtype)
        return other

    def write(self, photo: Pixels, batch: Tensor, slot: int) -> Placement:
        """Put a photo into one place of a batch."""
        return self.preparer.write(photo, self.network.planes(batch, slot))

    def candidates(self, outputs: Sequence[Tensor], count: int, floor: Floor) -> tuple[Candidates, Ints]:
        """The candidates of the first `count` images of a batch, and the image of each."""
        with np.errstate(all="ignore"):
            if self.network.is_cut and (cells := self.decoder.cells):
                values, (image, number) = outputs[:2]
                wanted = np.searchsorted(image, count)
                found, box = floor.passing(*cells.read(values[:wanted], number[:wanted]))
                return found, image[box]
            each = [self.decoder.decode(outputs, image, floor) for image in range(count)]
        return concatenated(each), np.arange(count).repeat([len(one.score) for one in each])

    def prototypes(self, outputs: Sequence[Tensor]) -> Tensor:
        """(batch, channels, rows, columns), of a model whose extras are masks."""
        return next(out for out in outputs if out.ndim == 4)

    def failed(self, failure: RuntimeFailure, batch: Tensor) -> InputError:
        if not self.network.fixed_width and any(side % _STRIDE for side in self._settings.size or ()):
            return InputError(
                tr("The model needs an input whose sides are multiples of {stride}.", stride=_STRIDE)
            )
        return self.network.failed(failure, batch)

    def _run(self, batch: Tensor) -> list[Tensor]:
        try:
            return self.network.run(batch)
        except RuntimeFailure as failure:
            raise self.failed(failure, batch) from failure

    def _feed(self, usual: Feed) -> Feed:
        """The layout's usual input, overruled by the model's own size and then by the settings."""
        network, settings = self.network, self._settings
        match settings.size, network.file.trained_size or network.metadata.get("imgsz"):
            case ((width, height), _) | (None, [int(height), int(width)]):
                pass
            case _:
                width, height = usual.size
        size = (network.fixed_width or width, network.fixed_height or height)
        if settings.size not in (None, size):
            text = later("{path} takes only {width}×{height} images. Export it again for another size.")
            raise InputError(tr(text, path=network.file.path, width=size[0], height=size[1]))
        if not 0 < min(size) <= max(size) <= MAX_SIDE:
            raise InputError(tr("A model's input can have sides of up to {limit} pixels.", limit=MAX_SIDE))
        return replace(
            usual,
            size=size,
            colour=settings.colour or usual.colour,
            scaling=(settings.scaling or usual.scaling) if network.dtype.kind == "f" else "0-255",
            padding=settings.padding or usual.padding,
        )

    def _try(self, feed: Feed, photo: Pixels) -> Trial:
        network = self.network
        batch = network.empty_batch(1, feed.size)
        Preparer(feed, network.dtype).write(photo, network.planes(batch, 0))
        batch[1:] = batch[0]
        count = len(network.names or self._settings.class_names or ()) or None
        return Trial(
            self._run(batch),
            len(batch),
            feed.size,
            network.metadata,
            count,
            self._settings.anchors,
            self._operators,
        )

    def _shapes(self, trial: Trial) -> str:
        return describe(zip(self.network.output_names, (out.shape for out in trial.outputs), strict=True))

    def _recognise(self, trial: Trial, chosen: str | None) -> tuple[str, Decoder]:
        path, task = self.network.file.path, trial.metadata.get("task")
        usable = task != "classify" and all(out.dtype.kind in "fiu" for out in trial.outputs)
        names = [] if not usable else [chosen] if chosen else list(LAYOUTS)
        with np.errstate(all="ignore"):
            fitting = {name: decoder for name in names if (decoder := LAYOUTS[name].read(trial))}
        plausible = [name for name, decoder in fitting.items() if decoder.plausible or chosen]
        if not plausible and trial.class_count:  # names of the wrong number, which joining them will report
            return self._recognise(replace(trial, class_count=None), chosen)
        if len(plausible) == 1:
            return plausible[0], fitting[plausible[0]]
        choices = []
        if chosen:
            text = later("The outputs of {path}, {shapes}, do not fit the layout {layout} or its anchors.")
        elif task == "classify" or (not plausible and _is_classifier(trial, bool(fitting))):
            text = later(
                "{path} looks like a classifier: its outputs, {shapes}, hold no boxes. Open a detector."
            )
        elif choices := plausible:
            text = later(
                "The layout of {path} cannot be told from its outputs, {shapes}. "
                "Choose with --layout from: {layouts}"
            )
        elif choices := list(fitting):
            text = later(
                "The outputs of {path}, {shapes}, are in no known layout. Their shapes would fit {layouts}, "
                "but their values on a photo do not. If the model is one of these, name it with --layout."
            )
        else:
            text = later("The outputs of {path}, {shapes}, are in no known layout.")
        text = tr(text, path=path, shapes=self._shapes(trial), layout=chosen, layouts=", ".join(choices))
        raise AmbiguousInput(text, "layout", choices) if choices else InputError(text)


def _is_classifier(trial: Trial, fits_a_layout: bool) -> bool:
    """Whether the output is one score for each class: a softmax, ImageNet's 1,000, or a pooled image's.

    A detector with NMS inside can give one row too, and many pool the image for attention.
    """
    output, *others = trial.outputs
    if others or output.ndim < 2 or output.dtype.kind != "f" or output[:1].squeeze().ndim != 1:
        return False
    if len(output) != trial.batch or trial.operators() & {"NonMaxSuppression", "TopK"}:
        return False
    scores = output[0].ravel()
    if are_probabilities(scores) and abs(scores.sum() - 1) < 0.01:
        return True
    pooled = "GlobalAveragePool" in trial.operators() and len(scores) not in _BOX_ROWS
    return not fits_a_layout and (len(scores) in (1000, 1001) or pooled)
