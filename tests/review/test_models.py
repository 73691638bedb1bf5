import reviewer
from reviewer.review.demo import demo_copy


def test_a_live_models_classes_are_merged_and_hidden_like_the_labels():
    dataset, model = demo_copy()
    plain = {row.name: row.predictions for row in reviewer.load(dataset, model=model).scores().classes}
    review = reviewer.load(dataset, model=model, hide="chip", merge={"LED": "diode"})
    regrouped = {row.name: row.predictions for row in review.scores().classes}
    assert regrouped.keys() == plain.keys() - {"chip", "LED"}
    assert regrouped["diode"] > plain["diode"]
    assert review.scores().map50 > 0.85
