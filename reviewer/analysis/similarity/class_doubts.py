"""The class check from photos to suspects, with its result cached."""

from dataclasses import dataclass

from reviewer.analysis.similarity.class_check import VERSION, Checked, check_classes
from reviewer.analysis.suspects import ClassDoubts
from reviewer.core import cache
from reviewer.core.progress import Progress, silent, stage
from reviewer.core.tables import Labels
from reviewer.inference.embed.extract import crop_features
from reviewer.inference.embed.source import BUILT_IN, FeatureSource


@dataclass(frozen=True)
class ClassCheck:
    """Any thread may run it."""

    labels: Labels
    source: FeatureSource = BUILT_IN

    def run(self, progress: Progress = silent) -> ClassDoubts:
        """For `suspects`. Progress is in hundredths."""
        labels = self.labels
        codes = crop_features(labels.images, labels.image, labels.xywh, self.source, stage(progress, 0, 90))
        columns = codes, labels.image, labels.cls, labels.xywh, labels.crowd, labels.images.frames
        entry = cache.entry("doubts", VERSION, cache.digest(columns))
        found = cache.kept(entry, Checked, lambda: check_classes(labels, codes, stage(progress, 90, 100)))
        return ClassDoubts(labels.ids[found.label], found.cls, found.log_odds)
