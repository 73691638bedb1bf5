"""A model running behind the window."""

import threading

import pytest

import reviewer
from reviewer.gui.commands import runs
from reviewer.inference.runtime.network import Network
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
