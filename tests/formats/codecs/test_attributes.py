import json

import pytest

import reviewer
from tests.formats import samples


def spelt(attributes):
    return {name: [[*one.values, None][code] for code in one.codes] for name, one in attributes.items()}


def coco(images, labels=(), prefix=""):
    """One image for each entry of `images`, in falling order of id, and a label for each of `labels`."""
    entries = [{"id": n, "file_name": f"{prefix}{n}.jpg", **more} for n, more in enumerate(images)]
    boxes = [
        {"image_id": len(labels) - 1 - n, "category_id": 1, "bbox": [1, 1, 5, 5], **more}
        for n, more in enumerate(reversed(labels))
    ]
    return {"images": entries[::-1], "annotations": boxes, "categories": [{"id": 1, "name": "cat"}]}


def test_coco_gives_the_scalar_fields_that_repeat(tmp_path):
    images = [
        {"weather": weather, "url": f"http://x/{n}", "license": n % 2, "attributes": {"lit": n < 2}}
        | {"floor": [1, 1.0, "1", 2.5, None, [1]][n], "prose": "a" * 200}
        for n, weather in enumerate(["rain", "晴", " rain ", "rain", "晴", ""])
    ]
    labels = [{"attributes": {"a=b": n % 2 == 0, "track": n}} for n in range(4)]
    labels += [{"attributes": [1]}, {}]
    for _ in ("parsed", "perhaps from the cache"):
        dataset = samples.load(tmp_path, {"labels.json": coco(images, labels)})
        assert spelt(dataset.images.attributes) == {
            "weather": ["rain", "晴", "rain", "rain", "晴", None],
            "floor": ["1", "1", "1", "2.5", None, None],
            "lit": ["true"] * 2 + ["false"] * 4,
        }
        assert spelt(dataset.labels.attributes) == {"a_b": ["true", "false"] * 2 + [None] * 2}


def test_an_accent_is_one_value_however_it_is_encoded(tmp_path):
    images = [{"site": "caf\u00e9"}, {"site": "cafe\u0301"}]
    found = samples.load(tmp_path, {"labels.json": coco(images)}).images.attributes
    assert spelt(found) == {"site": ["caf\u00e9"] * 2}


def test_a_field_keeps_its_commonest_values_unless_they_are_a_minority(tmp_path):
    images = [{"camera": min(n % 80, 40), "day": n // 3} for n in range(400)]
    found = samples.load(tmp_path, {"labels.json": coco(images)}).images.attributes
    assert (list(found), len(found["camera"].values), found["camera"].values[-1]) == (["camera"], 30, "40")


@pytest.mark.parametrize("value", ['"\\ud800"', "1e999", "NaN", "9" * 5000])
def test_an_attribute_that_cannot_be_decoded_costs_no_label(tmp_path, value):
    text = json.dumps(coco([{"odd": "?"}], [{"attributes": {"odd": "?"}}])).replace('"?"', value)
    if "ud800" in value:  # which is no JSON to the parser, wherever it stands
        with pytest.raises(reviewer.InputError, match="damaged"):
            samples.load(tmp_path, {"labels.json": text})
    else:
        assert len(samples.load(tmp_path, {"labels.json": text}).labels) == 1


def test_cvat_gives_attributes_occlusion_and_tags(tmp_path):
    box = '<box label="cat" xtl="1" ytl="1" xbr="5" ybr="5" occluded="{}">{}</box>'
    sitting = '<attribute name="pose">sit &amp; stay</attribute>'
    tag = '<tag label="night"><attribute name="moon">full</attribute></tag>'
    points = f'<points label="cat" points="1,1">{sitting}</points>'
    images = {"b": points + box.format(1, "") + tag, "a": box.format(0, sitting) * 2}
    text = "".join(f'<image name="{name}.jpg">{inner}</image>' for name, inner in images.items())
    dataset = samples.load(tmp_path, {"labels.xml": f"<annotations>{text}</annotations>"})
    assert spelt(dataset.images.attributes) == {"night": [None, "true"], "night.moon": [None, "full"]}
    assert spelt(dataset.labels.attributes) == {
        "occluded": ["false", "false", "true"],
        "pose": ["sit & stay", "sit & stay", None],
    }


@pytest.mark.parametrize("files", [samples.coco, samples.cvat])
def test_plain_files_have_none(tmp_path, files):
    dataset = samples.load(tmp_path, files())
    assert (dataset.images.attributes, dataset.labels.attributes) == ({}, {})


def test_splits_join_their_attributes_and_keep_them_apart_again(tmp_path):
    def split(name, *weathers):
        images = [{"weather": weather} for weather in weathers]
        return coco(images, [{"attributes": {name: True}}] * len(images), name)

    files = {"train.json": split("t", "sun", "sun"), "val.json": split("v", "rain", "sun", "rain")}
    review = reviewer.load(samples.write(tmp_path, files), split=["train", "val"])
    assert spelt(review.images.attributes) == {"weather": ["sun", "sun", "rain", "sun", "rain"]}
    assert review.scores(where="label.t=true").scored_labels == 2
    review.show_splits("val")
    assert review.subset("image.weather=rain").images.tolist() == [True, False, True]
    assert review.scores(where="label.v=true").scored_labels == 3
