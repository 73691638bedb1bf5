"""What a person looking at the safety dataset's photos would want said, and not said."""

import numpy as np
import pytest

import reviewer
from reviewer.analysis.causes import Cause, causes
from reviewer.analysis.findings import findings
from reviewer.analysis.fixes import natural_fixes
from reviewer.analysis.suspects import Kind, suspects


@pytest.fixture
def ppe(data):
    return reviewer.load(data / "ppe", data / "ppe" / "predictions.json")


def test_findings_name_the_weak_class_s_error_and_the_unlabelled_images(ppe):
    found = {finding.kind: finding for finding in findings(ppe.scores())}
    assert found["class"].text.startswith("Mask lags")
    assert "“Background”" in found["class"].text
    bare = np.diff(ppe.labels.starts)[ppe.predictions.image] == 0
    assert len(found["unlabelled"].examples) == np.sum(bare & (ppe.predictions.score >= 0.25)) == 62


def test_no_whole_person_is_to_become_a_mask(ppe):
    changes = {
        (s.class_name, s.after_class_name)
        for s in suspects(ppe.labels, ppe.runs)
        if s.kind == Kind.WRONG_CLASS
    }
    assert ("Gloves", "Safety_boots") in changes
    assert ("Person", "Mask") not in changes


def test_a_vest_inside_a_missed_person_is_added_only_when_picked_alone(ppe):
    scores = ppe.scores()
    both = causes(scores).examples(Cause.BOTH)
    doubtful = both.take(np.isin(both.label, scores.false_negatives))
    assert len(doubtful) > 1
    assert natural_fixes(scores, doubtful).changes == []
    assert natural_fixes(scores, doubtful.take(slice(1))).added == 1
