import numpy as np
import pytest

from reviewer.core.class_mapping import Regrouping
from reviewer.core.tables import Labels
from reviewer.inference.jobs.job import Job
from reviewer.inference.model_classes import STANDARD
from reviewer.inference.settings import ModelSettings
from tests.inference.graphs import dataset, replaying

ONLY = "prediction-only-classes"


@pytest.fixture
def join(tmp_path):
    def join(model_classes, dataset_classes, emitted, classes=None, regrouping=None, **settings):
        """The class that each emitted number ends up as, and the codes of the warnings."""
        count = model_classes if isinstance(model_classes, int) else len(model_classes)
        output = np.zeros((1, 4 + count, 189))
        output[0, :4, 0] = 24, 34, 32, 20
        output[0, 4 + np.array(emitted), 0] = np.linspace(0.9, 0.5, len(emitted))
        metadata = {} if isinstance(model_classes, int) else {"names": dict(enumerate(model_classes))}
        every = range(len(dataset_classes))
        labels = Labels.build(
            dataset(tmp_path).images, dataset_classes, [0] * len(every), every, np.ones((len(every), 4))
        )
        run = Job(
            replaying(tmp_path / "m.onnx", output, shape=(1, 3, 96, 96), **metadata),
            labels,
            ModelSettings(**settings),
            classes,
            regrouping,
        ).run()
        found, start = run.predictions, tuple(classes or dataset_classes)
        assert found.classes[: len(start)] == start
        return [found.classes[cls] for cls in found.cls], {n.code for n in run.notes if n.level == "warning"}

    return join


def test_names_join_across_order_and_spelling(join):
    found = join(["Hard_hat", "人", "dog"], ["人", "hard hat"], [0, 1, 2], classes=["人", "hard hat", "cat"])
    assert found == (["hard hat", "人", "dog"], {ONLY})


@pytest.mark.parametrize("model_classes", [80, STANDARD["COCO"]])
def test_a_coco_model_joins_every_voc_class(join, model_classes):
    found = join(model_classes, STANDARD["VOC"], [3, 4, 57, 58, 60, 62, 7])
    assert found == (
        ["motorbike", "aeroplane", "sofa", "pottedplant", "diningtable", "tvmonitor", "truck"],
        {ONLY},
    )


def test_a_model_without_names(join):
    assert join(3, ["x", "y", "z"], [2, 0]) == (["z", "x"], set())
    assert join(["class0", "class1"], ["x", "y"], [1]) == (["y"], set())
    assert join(3, ["x", "y"], [2, 0]) == (["2", "x"], {"model-names", ONLY})
    assert join(80, sorted(STANDARD["COCO"]), [0]) == (["person"], set())
    custom = ["helmet", "person", *"abcdefghijklmnopqr"]
    assert join(20, custom, [0, 14]) == (["helmet", "m"], set())
    assert join(2, ["x", "y"], [0], class_names=("y", "x")) == (["y"], set())


def test_classes_that_are_only_numbers(join):
    assert join(["cat", "dog", "owl"], ["0", "1"], [1, 2]) == (["1", "2"], {ONLY})
    assert join(80, ["0", "2"], [2, 1]) == (["2", "1"], {ONLY})
    assert join(["1", "0"], ["0", "1"], [0]) == (["1"], set())


def test_names_in_another_language_are_a_warning(join):
    assert join(["cat", "dog"], ["猫", "狗"], [1]) == (["狗"], {"model-names"})
    assert join(["cat", "dog", "owl"], ["猫", "狗"], [1]) == (["dog"], {"model-lacks-classes", ONLY})
    assert join(["cat", "dog"], ["cat", "owl"], [1]) == (["dog"], {"model-lacks-classes", ONLY})


def test_joined_classes_suppress_each_other(join):
    joins = (("car", "vehicle"), ("truck", "Vehicle"), ("kite", ""))
    assert join(["car", "truck", "kite"], ["vehicle"], [1, 0, 2], class_joins=joins) == (["vehicle"], set())


@pytest.mark.parametrize("model_classes", [4, ["kite", "car", "truck", "dog"]])
def test_a_model_follows_merged_and_hidden_classes(join, model_classes):
    regrouping = Regrouping(["kite", "car", "truck", "dog"], {"kite": "", "truck": "car"})
    found = join(model_classes, ["car", "dog"], [0, 1, 2, 3], regrouping=regrouping)
    assert found == (["car", "car", "dog"], set())


def test_a_join_may_name_a_class_that_is_merged_away(join):
    regrouping, joins = Regrouping(["car", "van"], {"van": "car"}), (("truck", "van"),)
    assert join(["truck"], ["car"], [0], regrouping=regrouping, class_joins=joins) == (["car"], set())


def test_a_join_for_another_dataset_is_not_used(join):
    assert join(["car"], ["car"], [0], class_joins=(("car", "vehicle"),)) == (["car"], {"model-joins-unused"})


def test_class_numbers_past_the_datasets_suggest_coco(tmp_path):
    model = replaying(tmp_path / "m.onnx", np.array([[0, 8, 24, 40, 44, 2, 0.9]]))
    found = Job(model, dataset(tmp_path, classes=["car", "person"])).run().predictions
    assert found.cls.tolist() == [0]
