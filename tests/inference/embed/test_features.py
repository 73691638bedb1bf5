import cv2
import numpy as np
import pytest
from onnx import helper

import reviewer
from reviewer.core import photos
from reviewer.core.errors import Cancelled, InputError
from reviewer.core.tables import Images
from reviewer.inference.embed import descriptor, extract, feature_cache
from reviewer.inference.embed.extract import crop_features
from reviewer.inference.embed.feature_maps import pooled
from reviewer.inference.embed.source import BUILT_IN, FeatureSource
from reviewer.inference.embed.vectors import unit
from reviewer.inference.settings import ModelSettings
from reviewer.review.demo import demo_copy
from tests.inference import graphs

RED, BLUE = (30, 30, 220), (220, 60, 30)
BOXES = np.array([[20, 20, 60, 40], [200, 100, 60, 40], [120, 30, 60, 40]], float)


def scenes(folder, count=1, scale=1, **details):
    """Each photo has two red boxes and then a blue one, at `BOXES`."""
    paths = [folder / f"照片{number}.png" for number in range(count)]
    for number, path in enumerate(paths):
        photo = np.full((160 * scale, 320 * scale, 3), 90 + number, np.uint8)
        for (x, y, width, height), colour in zip(BOXES.astype(int) * scale, (RED, RED, BLUE), strict=True):
            photo[y : y + height, x : x + width] = colour
        cv2.imencode(".png", photo)[1].tofile(path)
    return Images.build([path.name for path in paths], paths, **{"size": (320, 160), **details})


def embedder(path, shape=("n", 3, 16, 16), flat=True):
    """The mean colour of each quarter of the input."""
    nodes = [helper.make_node("AveragePool", ["images"], ["quarters"], kernel_shape=[8, 8], strides=[8, 8])]
    if flat:
        nodes.append(helper.make_node("Flatten", ["quarters"], ["out"]))
    else:
        nodes.append(helper.make_node("Identity", ["quarters"], ["out"]))
    return graphs.save(path, nodes, {"images": ("float32", shape)}, {"out": ("float32", None)}, {}, {})


def features(images, source=BUILT_IN, boxes=BOXES, **options):
    image = np.arange(len(images)).repeat(len(boxes))
    return crop_features(images, image, np.tile(boxes, (len(images), 1)), source, **options)


def alike(codes):
    vectors = unit(codes.astype(np.float32))
    return vectors @ vectors.T


@pytest.fixture
def decoded(monkeypatch):
    paths, decode = [], photos.decode
    monkeypatch.setattr(photos, "decode", lambda path, **how: paths.append(path) or decode(path, **how))
    return paths


@pytest.mark.parametrize("kind", ["built-in", "embedder", "fixed batch", "map"])
def test_every_source_finds_the_two_red_boxes_likest(tmp_path, kind):
    source = {
        "built-in": lambda: BUILT_IN,
        "embedder": lambda: FeatureSource(embedder(tmp_path / "e.onnx")),
        "fixed batch": lambda: FeatureSource(embedder(tmp_path / "e.onnx", (2, 3, 16, 16))),
        "map": lambda: FeatureSource(embedder(tmp_path / "e.onnx", flat=False)),
    }[kind]()
    similarity = alike(features(scenes(tmp_path), source))
    assert similarity[0, 1] > max(0.9, similarity[0, 2] + 0.03)


@pytest.mark.parametrize("settings", [ModelSettings(), None], ids=["live", "as an embedder"])
def test_a_detectors_maps_put_each_part_beside_one_of_its_class(settings):
    dataset, model = demo_copy()
    labels, source = reviewer.load(dataset).labels, FeatureSource(model, settings)
    labels = labels.take(labels.image < 8)
    similarity = alike(crop_features(labels.images, labels.image, labels.xywh, source))
    nearest = np.where(labels.image[:, None] == labels.image, -1, similarity).argmax(axis=1)
    assert len(source.recipe(labels.images).maps) == 3
    assert np.mean(labels.cls[nearest] == labels.cls) > 0.8


def test_a_tiled_detector_sees_each_box_at_its_tiles_scale(tmp_path):
    small, model = scenes(tmp_path), demo_copy()[1]
    large = np.full((1280, 1280, 3), 90, np.uint8)
    large[960:1120, 640:960] = photos.decode(small.paths[0])
    cv2.imwrite(str(tmp_path / "large.png"), large)
    wide, moved = Images.build(["large"], [tmp_path / "large.png"], 1280), BOXES + np.array([640, 960, 0, 0])
    wanted = features(small, FeatureSource(model, ModelSettings()))
    tiled, whole = (features(wide, FeatureSource(model, ModelSettings(tiles=t)), moved) for t in (320, "off"))
    with_tiles, without = (alike(np.vstack([wanted, codes]))[:3, 3:].diagonal() for codes in (tiled, whole))
    assert (with_tiles > without + 0.05).all()


def test_pooling_is_the_exact_mean_over_each_quarter():
    one = np.random.default_rng(0).random((3, 4, 5), np.float32)
    fine = one.repeat(10, axis=1).repeat(10, axis=2)[:, 6:30, 13:47]
    quarters = fine.reshape(3, 2, 12, 2, 17).mean(axis=(2, 4)).reshape(3, 4).T
    expected = unit((quarters + quarters.mean(axis=0)).reshape(1, -1))
    assert pooled([one], np.array([[13 / 50, 6 / 40, 47 / 50, 30 / 40]])) == pytest.approx(expected, abs=1e-5)


def test_boxes_follow_their_frame_and_not_the_photos_pixels(tmp_path):
    expected = features(scenes(tmp_path))
    for images in (scenes(tmp_path, scale=4), scenes(tmp_path, size=np.nan)):
        assert alike(np.vstack([expected, features(images)]))[:3, 3:].diagonal().min() > 0.97


def test_only_a_changed_box_or_photo_is_read_again(tmp_path, decoded):
    images = scenes(tmp_path, 3)
    first = features(images)
    assert (features(images) == first).all()
    assert len(decoded) == 3
    crop_features(images, np.array([0, 1]), BOXES[:2] + np.array([[0], [5]]))
    graphs.paint(tmp_path / images.names[2])
    assert (features(images)[6:] != first[6:]).any()
    assert decoded[3:] == images.paths[1:]


def test_cancelling_keeps_what_is_done(tmp_path, decoded, monkeypatch):
    def progress(done, total):
        if done:
            raise Cancelled

    monkeypatch.setattr(extract, "_PHOTO_BLOCK", 2)
    images = scenes(tmp_path, 5)
    with pytest.raises(Cancelled):
        features(images, progress=progress)
    assert len(decoded) == 2
    assert features(images).any(axis=1).all()
    assert len(decoded) == 5


def test_a_full_cache_forgets_its_oldest_crops(tmp_path, decoded, monkeypatch):
    monkeypatch.setattr(feature_cache, "SHARD_CROPS", 2)
    images = scenes(tmp_path)
    for boxes in (BOXES[:1], BOXES[1:], BOXES[1:], BOXES[:1]):
        features(images, boxes=boxes)
    assert len(decoded) == 3


@pytest.mark.parametrize("with_model", [False, True])
def test_odd_boxes_and_lost_photos_do_no_harm(tmp_path, with_model):
    images = scenes(tmp_path, 3)
    (tmp_path / images.names[1]).write_bytes(b"no photo")
    images.paths[2] = ""
    odd = np.array([[5, 5, 0, 0], [-50, -50, 900, 900], [900, 900, 5, 5], [np.nan] * 4])
    for source in (FeatureSource(demo_copy()[1]), FeatureSource(embedder(tmp_path / "e.onnx"))):
        codes = features(images, source if with_model else BUILT_IN, odd)
        assert codes.any(axis=1).tolist() == [True] * 4 + [False] * 8
        assert (codes[1] == codes[3]).all()


def test_a_detector_with_no_convolution_leaves_it_to_the_descriptor(tmp_path):
    images, source = (
        scenes(tmp_path),
        FeatureSource(graphs.colour_meter(tmp_path / "m.onnx"), ModelSettings()),
    )
    assert (features(images, source) == features(images)).all()
    assert source.title(images) == BUILT_IN.title(images)


def test_a_file_that_is_no_embedder_is_refused(tmp_path):
    images = scenes(tmp_path)
    (tmp_path / "text.onnx").write_text("words")
    with pytest.raises(InputError, match="cannot be loaded"):
        features(images, FeatureSource(tmp_path / "text.onnx"))
    with pytest.raises(InputError, match="is no embedder"):
        features(images, FeatureSource(graphs.replaying(tmp_path / "few.onnx", np.zeros((1, 2)))))


def test_the_descriptor_tells_directions_apart():
    stripes = np.tile(np.arange(64) // 4 % 2 * 200, (64, 1)).astype(np.uint8)[..., None].repeat(3, axis=2)
    corners = np.array([[0.25, 0.25, 0.75, 0.75]])
    upright, lying = (
        descriptor.describe(photo, corners) for photo in (stripes, stripes.swapaxes(0, 1).copy())
    )
    assert alike(np.vstack([upright, lying]))[0, 1] < 0.2
