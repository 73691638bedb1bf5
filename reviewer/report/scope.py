"""Saying what a report leaves out."""

from typing import TYPE_CHECKING

from reviewer.core.i18n import later, tr

if TYPE_CHECKING:
    from reviewer.report.content import Content


def scope(content: "Content") -> list[str]:
    """Sentences on what is left out, if anything is."""
    sentences, total = [], len(content.images)
    if content.cls is not None:
        sentences.append(tr("This report covers only the class {name}.", name=content.classes[content.cls]))
    if content.whole.images < total:
        text = tr("The run covers {some} of the {total} images.", some=content.whole.images, total=total)
        sentences.append(text)
    if content.scores is not content.whole:
        text = tr(
            "A filter limits this report to {some} of {total} images.",
            some=content.scores.images,
            total=total,
        )
        sentences.append(text)
    if (count := len(content.image_rows)) < content.scores.images:
        sentence = later("The figures cover all {total} images; the lists and pictures, {some} of them.")
        sentences.append(tr(sentence, some=count, total=content.scores.images))
    name, title = ("map50", "mAP50") if content.scored else ("f1", "F1")
    overall = content.whole.value(name)
    if overall is not None and (content.cls is not None or content.scores is not content.whole):
        sentences.append(
            tr("Without the filter, {figure} is {value:.1f}.", figure=title, value=overall * 100)
        )
    return sentences
