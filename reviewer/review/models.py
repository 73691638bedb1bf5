"""Running a model on a review's images."""

from pathlib import Path

from reviewer.core.class_mapping import Regrouping
from reviewer.formats.options.remembered import recalled
from reviewer.inference.jobs.job import Job
from reviewer.inference.settings import ModelSettings
from reviewer.review.review import Review


def regrouping_of(review: Review) -> Regrouping:
    """The classes that were merged or hidden at opening, which a model's must follow."""
    inputs = recalled(review.inputs)
    return Regrouping(review.dataset.origin.declared, dict(inputs.merge) | dict.fromkeys(inputs.hide, ""))


def job_for(review: Review, model: Path, settings: ModelSettings | None = None) -> Job:
    return Job(model, review.labels, settings or ModelSettings(), review.classes, regrouping_of(review))
