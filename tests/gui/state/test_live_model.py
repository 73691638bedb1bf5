"""A model running behind the window."""

import sys
import threading

import pytest

import reviewer
from reviewer.gui.commands import loading, runs
from reviewer.gui.widgets import prompts
from reviewer.inference.runtime.network import Network
from reviewer.inference.settings import ModelSettings, remembered
from reviewer.review.demo import demo_copy
from tests.gui.driver import wait_until


def test_the_demo_runs_its_model_and_names_the_device(app):
    app.window.commands.by_name["demo"].trigger()
    app.settle()
    assert app.session.scores.images == 60
    assert 0.85 < app.session.scores.map50 < 0.95
    assert app.window.status.device.text() == f"Model on {app.session.review.run.device}"
    assert app.session.review.run.device


def test_results_stream_in_while_editing_and_a_stopped_run_resumes(app, monkeypatch):
    tickets, run = threading.Semaphore(12), Network.run

    def rationed(*arguments, **options):
        assert tickets.acquire(timeout=60)
        return run(*arguments, **options)

    monkeypatch.setattr(Network, "run", rationed)
    dataset, model = demo_copy()
    session = app.open(dataset)
    session.go_to(40)
    runs.run_model(app.window.context, model)
    try:
        wait_until(lambda: session.scene.scored)
        assert 0 < session.scores.images < 60
        assert f"Covers {session.scores.images} of 60 images" in app.window.header.remark.text
        app.press("Ctrl+A", "Del")
        app.window.status.stop.click()
    finally:
        tickets.release(1000)
    app.settle()
    assert session.scores.images < 60
    app.window.status.resume.click()
    app.settle()
    review = session.review
    assert (session.scores.images, review.edit_count > 0) == (60, True)
    assert session.scores.coco == reviewer.evaluate(review.labels, review.predictions).coco


def test_a_file_that_is_no_model_gives_one_message(opened, tmp_path, user):
    (tmp_path / "broken.onnx").write_bytes(b"not a model")
    runs.run_model(opened.window.context, tmp_path / "broken.onnx")
    opened.settle()
    (message,) = user.told
    assert "broken.onnx" in message
    assert len(opened.session.review.runs) == 1


def test_yolov8n_on_real_photos(app, data):
    session = app.open(data / "coco-val50", model=data / "models" / "yolov8n.onnx")
    assert session.scores.map50_95 == pytest.approx(0.4246, abs=0.003)
    assert app.header("map50_95") == f"{session.scores.map50_95 * 100:.1f}"


def test_a_model_that_misses_the_labels_leads_with_a_caution(app):
    dataset, model = demo_copy()
    app.open(dataset, model=model)
    assert not app.window.header.caution.isVisible()
    for path in (dataset.parent / "labels").rglob("*.txt"):
        path.write_text("0 .02 .02 .02 .02")
    app.open(dataset, model=model)
    assert app.window.header.caution.isVisible()
    assert app.window.header.caution.line.text.startswith("Only 0% of confident predictions")
    assert "layout, colours or scaling" in reviewer.load(dataset, model=model).scores().cautions[0]


def test_the_nms_slider_rescores_without_the_network_and_can_be_kept(app, monkeypatch):
    dataset, model = demo_copy()
    session = app.open(dataset, model=model)
    review, usual, panel = session.review, len(session.review.predictions), app.panel("nms")
    expected = reviewer.load(dataset, model=model, model_settings=ModelSettings(nms_iou=0.95)).scores()
    monkeypatch.setattr(Network, "run", lambda *_: pytest.fail("the network ran"))
    assert not panel.keep.isEnabled()
    for value in (30, 60, 95):
        panel.iou.slider.setValue(value)
    wait_until(lambda: review.run.settings)
    app.settle()
    assert (len(review.runs), session.scores.coco) == (1, expected.coco)
    monkeypatch.setattr(prompts, "ask_text", lambda parent, title, label, text: text)
    panel.keep.click()
    app.settle()
    kept = [(run.name, run.settings, len(run.predictions) == usual) for run in review.runs]
    assert kept == [("detector", {}, True), ("detector (NMS 0.95)", {"nms_iou": 0.95}, False)]
    assert (review.active, panel.iou.field.value(), panel.keep.isEnabled()) == (1, 0.95, False)

    compare = app.panel("compare")
    compare.listing.click()
    table, plot = compare.all_runs.table, compare.all_runs.plot
    assert table.isVisible()
    assert "NMS 0.95" in table.text(1, table.model().columnCount() - 1)
    assert {mark.text: mark.x for mark in plot.markers} == {r.name: r.seconds * 1000 for r in review.runs}
    assert plot.markers[0].y == pytest.approx(100 * expected.map50_95)

    again = app.open(dataset, model=model).review
    assert [(run.name, run.settings) for run in again.runs] == [entry[:2] for entry in kept]


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a script with a #! line")
@pytest.mark.parametrize("answer", [None, 0, 1])
def test_a_dropped_training_folder_opens_and_offers_to_export(app, user, trained, yolo, answer):
    user.answer, user.path = answer, yolo.path
    loading.take_dropped(app.window.context, [trained.folder])
    app.settle()
    assert "can run any code" in user.asked[0]
    assert len(app.session.review.images) == 60
    assert [run.name for run in app.session.review.runs] == ["train2"] * (answer is not None)
    assert yolo.log.exists() == (answer is not None)


@pytest.mark.parametrize("paused", [False, True])
def test_tuning_neither_drops_another_job_nor_resumes_a_paused_one(app, monkeypatch, paused):
    dataset, model = demo_copy()
    session, context = app.open(dataset, model=model), app.window.context
    review, tickets, run = session.review, threading.Semaphore(12), Network.run
    monkeypatch.setattr(Network, "run", lambda *given: tickets.acquire(timeout=60) and run(*given))
    runs.run_model(context, model, ModelSettings(colour="bgr"))
    try:
        wait_until(lambda: len(review.runs) == 2)
        context.live.pause() if paused else session.select_run(0)
        runs.tune(context, {"nms_iou": 0.3})
    finally:
        tickets.release(1000)
    app.settle()
    assert review.run.settings["nms_iou"] == 0.3
    assert (review.scores(run=1).images < 60, context.live.paused) == (paused, paused)
    assert remembered(model) == ModelSettings()
