"""What a report opens with."""

import json

import openpyxl
from lxml import html

from reviewer.report.advice import Recommendation, next_steps
from reviewer.report.writing import KINDS
from tests.report.test_reports import all_text, rendered, written

CHANGED = "Labels changed: 3 (1 added, 1 removed, 1 edited)."


def test_the_steps_are_the_gravest_then_the_cheap_and_never_repeat():
    def steps(*kinds):
        return list(next_steps([Recommendation(kind, "", kind) for kind in kinds]))

    assert steps("cost", "class", "size", "suspects", "advice") == [0, 3, 4]
    assert steps("threshold", "size", "size", "class", "blur", "advice") == [0, 1, 3]
    assert steps() == []


def test_every_kind_opens_with_the_same_steps_and_links_to_the_changes(worked, out):
    head = json.loads(written(worked, out, ".json").read_text("utf-8"))
    actions = [step["action"] for step in head["next_steps"]]
    assert len(set(actions)) == len(actions) > 1
    assert head["labels_changed"] == {"count": 3, "added": 1, "removed": 1, "edited": 1}

    page = html.fromstring(written(worked, out, ".html").read_text("utf-8"))
    links = page.xpath("//header//a")
    assert [link.text for link in links] == [*actions, "See the changes."]
    targets = [page.get_element_by_id(link.get("href")[1:]).text_content() for link in links]
    assert all(step["text"] in target for step, target in zip(head["next_steps"], targets, strict=False))
    assert CHANGED in links[-1].getparent().text

    page = rendered(written(worked, out, ".md"))
    assert page.xpath("//ol/li/strong/text()") == actions
    (link,) = page.xpath("//a[@href]")
    assert CHANGED in link.getparent().text
    assert len(page.get_element_by_id(link.get("href")[1:]).xpath("following::table[1]/tbody/tr")) == 3

    cells = [row[0] for row in openpyxl.load_workbook(written(worked, out, ".xlsx"))["Summary"]][:12]
    assert [cell.value for cell in cells if cell.value in actions] == actions
    assert [(c.value, c.hyperlink.location) for c in cells if c.hyperlink] == [(CHANGED, "'Changes'!A1")]


def test_a_tag_stays_text_and_no_change_gets_no_line(review, out):
    review.tag_images(range(8), "<i>=x</i>")
    for suffix in set(KINDS) - {".csv", ".json"}:
        text = all_text(written(review, out, suffix, where="tag=<i>=x</i>"))
        assert "The filter is tag=" in text
        assert "<i>=x" not in text
        assert "Labels changed" not in text
