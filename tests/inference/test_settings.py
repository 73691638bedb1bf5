import argparse
import shutil

import pytest

from reviewer.cli import main
from reviewer.cli.model_options import add_model_options, settings_from
from reviewer.core.errors import InputError
from reviewer.core.paths import data_dir
from reviewer.formats.codecs.class_lists import read_model_names
from reviewer.inference.settings import ModelSettings, remember, remembered
from tests.inference.graphs import colour_meter

EVERYTHING = ModelSettings(
    "cuda:1", "yolov3", (96, 64), "bgr", "0-255", "corner", ((1, 2), (3.5, 4)), ("猫", "no"),
    (("猫", "cat"), ("no", "")), 0.1, 0.5, 20, True, 4, 512, True,
)  # fmt: skip


@pytest.fixture
def model(tmp_path):
    return colour_meter(tmp_path / "m.onnx")


def parsed(*arguments):
    parser = argparse.ArgumentParser()
    add_model_options(parser)
    return settings_from(parser.parse_args(map(str, arguments)))


def test_every_setting_has_an_option(tmp_path):
    (tmp_path / "names.txt").write_text("猫\nno\n\n", "utf-8-sig", newline="\r\n")
    options = """--device CUDA:1 --layout yolov3 --input-size 96x64 --colour bgr --scaling 0-255
        --padding corner --anchors [1,2],[3.5,4] --join 猫=cat --join no= --min-conf 0.1 --nms-iou 0.5
        --max-boxes 20 --best-class-only --batch 4 --tiles 512 --half --model-names"""
    assert parsed(*options.split(), tmp_path / "names.txt") == EVERYTHING
    assert EVERYTHING.overrides().keys() == vars(EVERYTHING).keys()
    assert parsed() == ModelSettings()


def test_settings_follow_a_models_content(tmp_path, model):
    remember(model, EVERYTHING)
    assert remembered(shutil.copy(model, tmp_path / "moved.onnx")) == EVERYTHING
    assert remembered(colour_meter(model, top=2)) == ModelSettings()


def test_only_the_window_starts_from_what_is_remembered(model, monkeypatch):
    requests = []
    monkeypatch.setattr("reviewer.gui.app.run", lambda request: requests.append(request) or 0)
    remember(model, ModelSettings(colour="bgr", best_class_only=True))
    for option in ("--no-best-class-only", "--model-defaults"):
        assert main([str(model.parent), "--model", str(model), option]) == 0
    assert [request.model_settings for request in requests] == [ModelSettings(colour="bgr"), ModelSettings()]
    assert parsed("--model", model) == parsed("--model", model, "--model-defaults") == ModelSettings()


def test_the_first_stored_format_still_opens_and_damage_is_named(model):
    remember(model, ModelSettings())
    (stored,) = (data_dir() / "models").iterdir()
    stored.write_text('{"version": 1, "settings": {"size": [96, 64], "class_joins": [["a", "b"]]}}')
    assert remembered(model) == ModelSettings(size=(96, 64), class_joins=(("a", "b"),))
    stored.write_text('{"version": 1, "sett')
    with pytest.raises(InputError, match=stored.name):
        remembered(model)


@pytest.mark.parametrize(
    "option",
    ["--device=tpu", "--nms-iou=70", "--min-conf=nan", "--batch=0", "--input-size=99999", "--anchors=1,2,3"],
)
def test_values_out_of_range_are_refused(option):
    with pytest.raises(InputError):
        parsed(option)


@pytest.mark.parametrize("text", ["names: [no, 7]", "names: {1: no, 2: 7}", "names:\n  1: 7\n  0: no\n"])
def test_names_from_yaml_stay_as_written(tmp_path, text):
    (tmp_path / "data.yaml").write_text(text)
    assert read_model_names(tmp_path / "data.yaml") == ("no", "7")


def test_a_blank_line_among_names_keeps_the_numbers_of_those_after_it(tmp_path):
    (tmp_path / "names.txt").write_bytes("\ufeff猫\r\n\r\ndog \r\n\r\n".encode())
    assert read_model_names(tmp_path / "names.txt") == ("猫", "", "dog")


@pytest.mark.parametrize(("name", "content"), [("a.txt", b"\n"), ("a.txt", b"\xc3("), ("a.yaml", b"nc: 2")])
def test_a_file_without_readable_names_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="one class name on each line"):
        read_model_names(tmp_path / name)
