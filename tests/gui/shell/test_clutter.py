import json
import shutil


def test_a_folder_opens_with_its_one_fitting_predictions_file_until_that_is_removed(app, tiny):
    shutil.copy(tiny.predictions, tiny.root)
    stray = [{**row, "image_id": "elsewhere"} for row in json.loads(tiny.predictions.read_text())]
    (tiny.root / "results.json").write_text(json.dumps(stray))
    assert app.open(tiny.root).scores.tp == 3
    app.window.commands.by_name["remove_run"].trigger()
    assert not app.open(tiny.root).review.runs


def test_two_fitting_files_are_only_offered(app, tiny):
    for name in ("predictions.json", "results.json"):
        shutil.copy(tiny.predictions, tiny.root / name)
    assert not app.open(tiny.root).review.runs


def test_an_unused_class_and_an_ap_that_repeats_map50_are_not_shown(app, tiny):
    (tiny.root / "data.yaml").write_text("val: images\nnames: [cat, 安全帽, unused]\n", encoding="utf-8")
    session = app.open(tiny.root, tiny.predictions)
    classes, ap = app.window.toolbar.classes, app.window.header.stats["ap"]
    assert [classes.itemText(at) for at in range(classes.count())] == ["All classes", "cat", "安全帽"]
    assert not ap.isVisible()
    session.set(iou=0.75)
    assert ap.isVisible()


def test_without_a_run_images_are_listed_only_by_being_reviewed(opened):
    shows = opened.panel("images").shows
    assert shows.count() == 8
    opened.session.set(show="fp")
    opened.window.commands.by_name["remove_run"].trigger()
    opened.settle()
    assert [shows.itemData(at) for at in range(shows.count())] == ["all", "unreviewed", "reviewed"]
    assert (shows.currentData(), len(opened.session.view.listed)) == ("all", 4)
