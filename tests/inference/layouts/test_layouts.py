"""Each layout, through a graph whose boxes were worked out by hand for a photo 200 wide and 100 high."""

from math import log

import numpy as np
import pytest
from onnx.helper import make_node

from reviewer.core.errors import AmbiguousInput, InputError
from reviewer.inference.jobs.job import Job
from reviewer.inference.layouts import LAYOUTS
from reviewer.inference.modelfile import identify
from reviewer.inference.runtime.devices import Device
from reviewer.inference.runtime.network import Network
from reviewer.inference.settings import ModelSettings
from tests.inference.graphs import dataset, replaying, save

NAMES = {0: "a", 1: "b", 2: "c"}
# Letterboxed into 64×64, the photo is scaled by 0.32 and lies 16 down.
CENTRE, CORNERS, BOX = (24, 34, 32, 20), (8, 24, 40, 44), (25, 25, 100, 62.5)
# Stretched, fractions carry over.
FRACTIONS, STRETCHED = (0.4, 0.5, 0.2, 0.6), (60, 20, 40, 60)
DARKNET = (1, 3, 416, 416)


def table(shape, at, row, fill=0.0):
    array = np.full(shape, fill)
    array[at] = row
    return array


def logit(p):
    return log(p / (1 - p))


def centred(cx, cy, w, h, side=416):
    """A box in pixels of a stretched square input, in the photo."""
    return np.array([cx - w / 2, cy - h / 2, w, h]) / side * (200, 100, 200, 100)


@pytest.fixture
def run(tmp_path):
    def run(*outputs, settings=None, **model):
        job = Job(
            replaying(tmp_path / "m.onnx", *outputs, **model),
            dataset(tmp_path),
            ModelSettings(**settings or {}),
        )
        found = job.run().predictions
        rows = [
            (*box, score, cls) for box, score, cls in zip(found.xywh, found.score, found.cls, strict=True)
        ]
        return job.profile.layout, rows

    return run


def one(layout, box, score, cls):
    return layout, [pytest.approx((*box, score, cls), abs=1e-3)]


def v8(*extras):
    return table((1, 7 + len(extras), 84), np.s_[0, :, 9], (*CENTRE, 0, 0.9, 0, *extras))


@pytest.mark.parametrize("metadata", [{}, {"names": NAMES, "task": "detect"}])
def test_yolov8(run, metadata):
    assert run(v8(), **metadata) == one("yolov8", BOX, 0.9, 1)


def test_yolov8_transposed_or_in_fractions(run):
    assert run(v8().transpose(0, 2, 1).copy(), names=NAMES) == one("yolov8", BOX, 0.9, 1)
    assert run(v8() / np.array([64] * 4 + [1] * 3)[:, None]) == one("yolov8", BOX, 0.9, 1)


@pytest.mark.parametrize("metadata", [{}, {"names": NAMES}])
def test_mask_coefficients_and_keypoints_are_not_classes(run, metadata):
    assert run(v8(*[0.5] * 32), np.zeros((1, 32, 16, 16)), **metadata) == one("yolov8", BOX, 0.9, 1)
    assert run(v8(20, 30, 0.95, 22, 35, 0.99), **metadata) == one("yolov8", BOX, 0.9, 1)


def test_a_size_that_is_not_square(run):
    # 96×32 takes the photo at 0.32, 16 to the right.
    output = table((1, 7, 63), np.s_[0, :, 3], (40, 18, 32, 20, 0.9, 0, 0))
    assert run(output, shape=(1, 3, 32, 96)) == one("yolov8", BOX, 0.9, 0)


def test_yolov5_multiplies_by_objectness(run):
    output = table((1, 252, 8), np.s_[0, 7], (*CENTRE, 0.8, 0, 0, 0.5))
    assert run(output) == one("yolov5", BOX, 0.4, 2)
    grids = [np.zeros((1, 3, side, side, 8)) for side in (8, 4, 2)]
    assert run(output, *grids, names=list(NAMES.values())) == one("yolov5", BOX, 0.4, 2)


def test_one_class_yolov7_scores_by_objectness_alone(run):
    assert run(table((1, 252, 6), np.s_[0, 7], (*CENTRE, 0.8, 0.37))) == one("yolov5", BOX, 0.8, 0)


def test_yolov6_has_no_objectness(run):
    output = table((1, 84, 8), np.s_[0, 7], (*CENTRE, 1, 0, 0.6, 0))
    output[..., 4] = 1
    assert run(output) == one("yolov5", BOX, 0.6, 1)


def test_yolox_lies_top_left(run):
    # Row 64 + 6 is column 2, row 1 at stride 16: centre (2.25, 1.125) × 16 = (36, 18), size 32 × 16.
    raw = table((1, 84, 8), np.s_[0, 70], (0.25, 0.125, log(2), 0, 0.8, 0, 0.5, 0))
    box = (62.5, 31.25, 100, 50)
    assert run(raw) == one("yolox", box, 0.4, 1)
    decoded = table((1, 84, 8), np.s_[0, 70], (36, 18, 32, 16, 0.8, 0, 0.5, 0))
    decoded[..., 5:] += 0.2 * (decoded[..., 4:5] == 0)
    assert run(decoded) == one("yolox-decoded", box, 0.4, 1)


@pytest.mark.parametrize("extras", [0, 32])
def test_end_to_end_rows_are_not_suppressed(run, extras):
    output = table((1, 300, 6 + extras), np.s_[0, :2, :6], [(*CORNERS, 0.9, 2), (*CORNERS, 0.8, 2)])
    layout, rows = run(output)
    assert (layout, rows) == ("end-to-end", [pytest.approx((*BOX, 0.9, 2)), pytest.approx((*BOX, 0.8, 2))])


def test_an_export_with_nms_that_finds_nothing_in_the_trial(run):
    assert run(np.zeros((1, 300, 6)), names=NAMES, task="detect", args={"nms": True}) == ("end-to-end", [])


def test_yolov7_end_to_end_has_class_before_score(run):
    assert run(np.array([[0, *CORNERS, 2, 0.9]])) == one("yolov7-end-to-end", BOX, 0.9, 2)


def test_counted_outputs_stop_at_the_count(run):
    outputs = np.array([[1]], np.int32), np.array([[CORNERS] * 2], float), np.array([[0.9, 0.8]])
    assert run(*outputs, np.array([[2, 1]], np.int32)) == one("counted", BOX, 0.9, 2)


def test_rtdetr(run):
    assert run(table((1, 300, 6), np.s_[0, 0], (*FRACTIONS, 0.9, 2))) == one("rtdetr", STRETCHED, 0.9, 2)
    for scores in [(0.1, 0.9), (0.1, 0.9, 0.2)]:
        output = table((1, 300, 4 + len(scores)), np.s_[0, 0], (*FRACTIONS, *scores))
        assert run(output) == one("rtdetr-scores", STRETCHED, 0.9, 1)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_a_detr_that_lists_classes_boxes_and_scores(run, order):
    outputs = np.array([[2, 1]]), np.array([[(19.2, 12.8, 32, 51.2)] * 2]), np.array([[0.9, 0.0]])
    assert run(*(outputs[at] for at in order)) == one("detr", STRETCHED, 0.9, 2)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("orig_target_sizes", [96, 32]), ("image_shape", [32, 96]), ("scale_factor", [1, 1])],
)
def test_a_second_input_gets_the_size_that_its_name_asks_for(tmp_path, name, expected):
    inputs = {"images": (np.float32, (1, 3, 32, 96)), name: (np.int64, [1, 2])}
    model = save(
        tmp_path / "m.onnx", [make_node("Identity", [name], ["out"])], inputs, {"out": inputs[name]}, {}, {}
    )
    network = Network(identify(model), Device("cpu"))
    assert network.run(network.empty_batch(1, (96, 32)))[0].tolist() == [expected]


@pytest.mark.parametrize("classes", [1, 4, 5])
def test_rf_detr_has_a_logit_for_each_class(run, classes):
    logits = table((1, 30, classes), np.s_[0, 7, -1], logit(0.9), -20.0)
    boxes = np.tile(FRACTIONS, (1, 30, 1))
    assert run(boxes, logits) == run(logits, boxes) == one("rf-detr", STRETCHED, 0.9, classes - 1)


def test_rf_detr_keeps_as_many_pairs_as_it_has_queries(run):
    logits = np.linspace(-5, -1, 12).reshape(1, 3, 4)
    assert [row[5] for row in run(np.tile(FRACTIONS, (1, 3, 1)), logits)[1]] == [3, 2, 1]


def test_the_first_detr_has_a_class_for_no_object(run):
    logits = table((1, 30, 3), np.s_[0, :, 2], 10, -5.0)
    logits[0, 7] = 0, log(8), 0
    assert run(logits, np.tile(FRACTIONS, (1, 30, 1))) == one("detr-softmax", STRETCHED, 0.8, 1)


def test_separate_boxes_and_scores_are_told_apart_by_their_order(run):
    scores = table((1, 84, 3), np.s_[0, 5, 2], 0.7)
    boxes, stretched = (np.tile(box, (1, 84, 1)).astype(float) for box in (CORNERS, (19.2, 12.8, 32, 51.2)))
    assert run(boxes, scores) == one("yolo-nas", BOX, 0.7, 2)
    assert run(stretched, scores.transpose(0, 2, 1).copy()) == one("pp-yoloe", STRETCHED, 0.7, 2)
    assert run(scores, stretched) == one("damo-yolo", STRETCHED, 0.7, 2)


def distances(cells, bins):
    """Logits that put every cell's left, top, right and bottom 2, 3, 4 and 3 cells away."""
    return np.tile(-20.0 * (np.arange(bins) - np.array([[2], [3], [4], [3]])) ** 2, (1, cells, 1, 1)).reshape(
        1, cells, -1
    )


@pytest.mark.parametrize(
    ("layout", "levels", "joined", "centre"),
    [
        ("nanodet", 3, False, 0.5),
        ("nanodet", 3, True, 0.5),
        ("nanodet", 4, True, 0),
        ("picodet", 4, False, 0.5),
    ],
)
@pytest.mark.parametrize("classes", [3, 32])
def test_split_heads_measure_distances_in_cells(run, layout, levels, joined, centre, classes):
    counts = [(320 // stride) ** 2 for stride in (8, 16, 32, 64)[:levels]]
    scores, sides = [np.zeros((1, n, classes)) for n in counts], [distances(n, 8) for n in counts]
    scores[1][0, 9 * 20 + 5, 2] = 0.6  # row 9, column 5, at stride 16
    outputs = [np.dstack([np.hstack(scores), np.hstack(sides)])] if joined else [*scores, *sides]
    box = centred((5 + centre + 1) * 16, (9 + centre) * 16, 6 * 16, 6 * 16, 320)
    assert run(*outputs, shape=(1, 3, 320, 320)) == one(layout, box, 0.6, 2)


def test_decoded_darknet(run):
    boxes = table((1, 252, 1, 4), np.s_[0, 3, 0], (0.3, 0.2, 0.5, 0.8))
    assert run(boxes, table((1, 252, 3), np.s_[0, 3, 2], 0.7)) == one("darknet", STRETCHED, 0.7, 2)


def test_the_zoo_yolov3_puts_y_first(run):
    outputs = table((1, 252, 4), np.s_[0, 3], (24, 8, 44, 40)), table((1, 3, 252), np.s_[0, 1, 3], 0.2)
    size = {"image_shape": (np.float32, [1, 2])}
    assert run(*outputs, np.zeros((0, 3), np.int32), more_inputs=size) == one("yolov3-zoo", BOX, 0.2, 1)


@pytest.mark.parametrize("boxes", [2, 3])
def test_yolov1_in_darknet_blocks(run, boxes):
    flat = np.zeros((1, 49 * (20 + 5 * boxes)))
    cell = 3 * 7 + 2
    box = cell * boxes + 1
    flat[0, cell * 20 + 11] = 0.5
    flat[0, 980 + box] = 0.8
    flat[0, 980 + 49 * boxes + 4 * box :][:4] = 0.8, 0.5, 0.2**0.5, 0.6**0.5  # centre (2.8, 3.5) / 7
    assert run(flat, shape=(1, 3, 448, 448)) == one("yolov1", STRETCHED, 0.4, 11)


def test_yolov1_cell_by_cell_asks_about_square_roots(run):
    grid = table((1, 7, 7, 30), np.s_[0, 3, 2, 5:10], (0.8, 0.5, 0.2, 0.6, 0.8))
    grid[0, 3, 2, 10 + 11] = 0.5
    shape = (1, 3, 448, 448)
    with pytest.raises(AmbiguousInput, match=r"\[1, 7, 7, 30\]") as asked:
        run(grid, shape=shape)
    assert (asked.value.option, asked.value.choices) == ("layout", ("yolov1-cells", "yolov1-cells-sqrt"))
    for layout, box in zip(asked.value.choices, [STRETCHED, (76, 32, 8, 36)], strict=True):
        for output in (grid, grid.reshape(1, -1), grid.transpose(0, 3, 1, 2).copy()):
            assert run(output, shape=shape, settings={"layout": layout}) == one(layout, box, 0.4, 11)


def grid(side, anchors, classes, at=None, values=()):
    """(1, anchors, 5 + classes, side, side) logits, with one box `at` an anchor, row and column."""
    logits = np.full((1, anchors, 5 + classes, side, side), -20.0)
    if at:
        logits[0, at[0], : len(values), at[1], at[2]] = values
    return logits


def merged(logits):
    return logits.reshape(1, -1, *logits.shape[3:])


@pytest.mark.parametrize(
    ("layout", "classes", "operators", "anchor"),
    [
        ("yolov2", 80, ["MaxPool", "Concat"], (1.87446, 2.06253)),
        ("yolov2", 20, ["MaxPool", "Concat"], (3.19275, 4.00944)),
        ("yolov2-tiny", 20, ["MaxPool"], (3.42, 4.41)),
    ],
)
def test_yolov2_has_anchors_in_cells_and_a_softmax(run, layout, classes, operators, anchor):
    output = merged(grid(13, 5, classes, (1, 6, 4), (logit(0.25), 0, log(2), 0, logit(0.8), log(3), 0)))
    box = centred(4.25 * 32, 6.5 * 32, 2 * anchor[0] * 32, anchor[1] * 32)
    expected = [pytest.approx((*box, 0.6, 0), abs=1e-3), pytest.approx((*box, 0.2, 1), abs=1e-3)]
    assert run(output, shape=DARKNET, operators=operators) == (layout, expected)


def three_grids():
    """A box at the last anchor of the middle grid, whose stride is 16, in row 10 and column 8."""
    values = (logit(0.25), 0, log(2), 0, logit(0.8), -20, 0)
    return [grid(13, 3, 2), grid(26, 3, 2, (2, 10, 8), values), grid(52, 3, 2)]


@pytest.mark.parametrize("arrange", [merged, lambda g: merged(g).transpose(0, 2, 3, 1).copy()])
def test_yolov3(run, arrange):
    found = run(*map(arrange, three_grids()), shape=DARKNET, operators=["LeakyRelu"])
    assert found == one("yolov3", centred(8.25 * 16, 10.5 * 16, 2 * 59, 119), 0.4, 1)


def test_yolov3_tiny_and_anchors_of_the_users(run):
    outputs = [merged(logits) for logits in three_grids()[:2]]
    assert run(*outputs, shape=DARKNET) == one("yolov3", centred(132, 168, 2 * 37, 58), 0.4, 1)
    anchors = ((1, 1), (2, 2), (30, 50), (4, 4), (5, 5), (6, 6))
    found = run(*outputs, shape=DARKNET, settings={"anchors": anchors})
    assert found == one("yolov3", centred(132, 168, 60, 50), 0.4, 1)


def test_yolov4_is_told_by_mish_and_widens_its_centres(run):
    expected = one("yolov4", centred((8 + 1.1 * 0.25 - 0.05) * 16, 168, 2 * 72, 146), 0.4, 1)
    assert run(*map(merged, three_grids()), shape=DARKNET, operators=["Softplus", "LeakyRelu"]) == expected
    zoo = [logits.transpose(0, 3, 4, 1, 2).copy() for logits in three_grids()]
    for logits in zoo:
        logits[..., 4:] = 1 / (1 + np.exp(-logits[..., 4:]))
    assert run(*zoo, shape=(1, 416, 416, 3), operators=["Tanh"]) == expected


@pytest.mark.parametrize(("layout", "anchor"), [("yolov5-grids", (59, 119)), ("yolov7-grids", (72, 146))])
def test_undecoded_yolov5_and_v7_differ_only_in_anchors(run, layout, anchor):
    outputs = [logits.transpose(0, 1, 3, 4, 2).copy() for logits in three_grids()]
    outputs[1][0, 2, 10, 8, 3] = logit(0.25)
    with pytest.raises(AmbiguousInput) as asked:
        run(*outputs, shape=DARKNET, operators=["Sigmoid"])
    assert asked.value.choices == ("yolov5-grids", "yolov7-grids")
    # σ(log 2) = 2/3. The photo is scaled by 2.08 and lies 104 down.
    w, h = anchor[0] * (4 / 3) ** 2, anchor[1] / 4
    box = np.array([128 - w / 2, 168 - 104 - h / 2, w, h]) / 2.08
    assert run(*outputs, shape=DARKNET, settings={"layout": layout}) == one(layout, box, 0.4, 1)


def trained(random, side, anchors, classes):
    """Logits spread as a trained head's are, laid out as `merged` does."""
    means = np.array([0, 0, -0.5, -0.5, -6] + [-4] * classes)
    return merged(random.normal(means[:, None, None], 1.5, (1, anchors, 5 + classes, side, side)))


def trained_v1(random, classes):
    """(49, 2, 5) boxes and (49, classes) scores."""
    boxes = random.normal([0.5, 0.5, 0.45, 0.5, 0.02], [0.15, 0.15, 0.2, 0.2, 0.05], (49, 2, 5))
    return boxes, random.dirichlet([0.3] * classes, 49) + random.normal(0, 0.02, (49, classes))


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)


def expit(logits):
    return 1 / (1 + np.exp(-logits))


@pytest.mark.parametrize("classes", [1, 12, 80])
def test_trained_heads_run_with_no_question(run, classes):
    random = np.random.default_rng(classes)
    grids = [trained(random, side, 3, classes) for side in (13, 26, 52)]
    assert run(trained(random, 13, 5, classes), shape=DARKNET)[0] == "yolov2"
    assert run(*grids, shape=DARKNET)[0] == run(*grids[:2], shape=DARKNET)[0] == "yolov3"
    assert run(*grids, shape=DARKNET, operators=["Softplus"])[0] == "yolov4"
    boxes, scores = trained_v1(random, classes)
    blocks = np.concatenate([scores, boxes[..., 4], boxes[..., :4]], axis=None)
    assert run(blocks[None], shape=(1, 3, 448, 448))[0] == "yolov1"


@pytest.mark.parametrize("classes", [1, 3, 5, 8, 12, 20, 80])
def test_a_flat_yolov1_in_cells_is_not_read_in_blocks(run, classes):
    boxes, scores = trained_v1(np.random.default_rng(0), classes)
    with pytest.raises(AmbiguousInput) as asked:
        run(np.hstack([boxes.reshape(49, 10), scores]).reshape(1, -1), shape=(1, 3, 448, 448))
    assert asked.value.choices == ("yolov1-cells", "yolov1-cells-sqrt")


def lookalikes():
    """Outputs for a 416-pixel input whose depth happens to divide among some layout's anchors."""
    random = np.random.default_rng(0)

    def normal(mean, depth, side):
        return random.normal(mean, 1.2, (1, depth, side, side))

    def fastest(side):
        return np.hstack([expit(normal(-3, 1, side)), normal(-0.5, 4, side), softmax(normal(0, 80, side))])

    sides = (52, 26, 13)
    return {
        "FastestDet": [fastest(26)],
        "FastestDet at stride 32": [fastest(13)],
        "class heat maps": [normal(-5, 80, 13)],
        "class probabilities": [softmax(normal(0, 30, 13))],
        "features": [normal(0, 1280, 13)],
        "one box for each cell": [trained(random, 13, 1, 80)],
        "five anchors at stride 8": [trained(random, 52, 5, 12)],
        "noise in the shape of undecoded YOLOv8": [
            np.hstack([normal(1, 64, side), normal(-9, 80, side)]) for side in sides
        ],
        "undecoded YOLOX": [trained(random, side, 1, 13) for side in sides],
        "two grids of one stride": [trained(random, 13, 3, 2), trained(random, 13, 3, 2)],
        "a flat embedding": [random.normal(0, 0.05, (1, 1470))],
        "flat fractions": [random.uniform(0, 1, (1, 1470))],
    }


@pytest.mark.parametrize("name", lookalikes())
def test_shapes_that_happen_to_fit_are_not_evidence(run, name):
    outputs = lookalikes()[name]
    with pytest.raises(AmbiguousInput, match=r"no known layout.*values.*--layout") as asked:
        run(*outputs, shape=DARKNET)
    named = asked.value.choices[0]
    assert run(*outputs, shape=DARKNET, settings={"layout": named})[0] == named


def test_darknets_boxes_are_not_mask_prototypes(run):
    scores = np.random.default_rng(0).uniform(0, 1e-4, (1, 252, 80))
    scores[0, 3, 2] = 0.7
    boxes = table((1, 252, 1, 4), np.s_[0, 3, 0], (0.3, 0.2, 0.5, 0.8))
    assert run(boxes, scores) == one("darknet", STRETCHED, 0.7, 2)


@pytest.mark.parametrize(
    "outputs",
    [
        [np.array([CORNERS] * 2, float), np.array([2, 1]), np.array([0.9, 0.8])],  # as torchvision's
        [np.array([[*CORNERS, 0.9, 2]] * 3)],
        [np.array([[*CORNERS, 0.9, 2]])],
        [np.array([[*CORNERS, 0.9, 2, *CORNERS]] * 3)],
    ],
)
def test_an_unknown_detector_is_not_called_a_classifier(run, outputs):
    with pytest.raises(InputError, match="no known layout"):
        run(*outputs, operators=["GlobalAveragePool"])
    with pytest.raises(InputError, match="no known layout"):
        run(np.full((1, 13 * 13 * 30), 0.3))


@pytest.mark.parametrize(("length", "operators"), [(1000, []), (12, ["GlobalAveragePool"])])
def test_logits_of_a_whole_image_are_a_classifiers(run, length, operators):
    with pytest.raises(InputError, match="classifier"):
        run(np.random.default_rng(0).normal(0, 3, (1, length)), operators=operators)


def test_boxes_are_clipped_and_broken_ones_dropped(run):
    output = v8()
    output[0, :, 9] = 60, 44, 16, 16, 0, 0.9, 0
    output[0, :, 10] = 30, 5, 8, 8, 0.8, 0, 0  # in the padding
    output[0, :, 11] = 30, 30, np.inf, 8, 0.7, 0, 0
    output[0, :, 12] = np.nan, 30, 8, 8, 0.6, 0, 0
    assert run(output) == one("yolov8", (162.5, 62.5, 37.5, 37.5), 0.9, 1)


@pytest.mark.parametrize(
    ("shape", "details", "message"),
    [
        ((1, 1000), {}, r"classifier.*\[1, 1000\]"),
        ((1, 7), {"task": "classify"}, "classifier"),
        ((1, 21, 60, 50), {}, r"\[1, 21, 60, 50\].*no known layout"),
        ((1, 7, 84), {"settings": {"layout": "yolov3"}}, r"\[1, 7, 84\].*do not fit"),
        ((1, 7, 84), {"settings": {"layout": "yolo99"}}, "no layout yolo99.*yolov8"),
        ((1, 7, 84), {"settings": {"size": (32, 32)}}, "only 64×64"),
        ((1, 7, 84), {"settings": {"class_names": tuple("abcde")}}, "3 classes, but 5"),
        ((1, 7, 84), {"shape": (1, 128)}, r"one image.*\[1, 128\]"),
    ],
)
def test_what_is_no_detector_is_refused_with_its_shapes(run, shape, details, message):
    with pytest.raises(InputError, match=message):
        run(np.full(shape, 0.001), **details)


@pytest.mark.parametrize("shape", [(1, 7), (1, 10), (1, 980), (1, 1000, 1, 1)])
def test_a_softmax_is_a_classifier_whatever_its_length(run, shape):
    with pytest.raises(InputError, match="classifier"):
        run(np.full(shape, 1 / shape[1]))


def test_any_shapes_under_any_layout_give_boxes_or_a_message(run):
    random = np.random.default_rng(0)
    sizes, outcomes = [1, 2, 3, 4, 6, 7, 8, 24, 84], set()
    for _ in range(150):
        shapes = [
            (1, *random.choice(sizes, random.integers(0, 4))) for _ in range(random.choice([1, 1, 1, 2, 3]))
        ]
        outputs = [random.normal(size=shape) * random.choice([0, 1, 100]) for shape in shapes]
        try:
            _, rows = run(*outputs, settings={"layout": random.choice([None] * 9 + list(LAYOUTS))})
            assert np.isfinite(rows).all()
            outcomes.add("boxes")
        except InputError:
            outcomes.add("message")
    assert outcomes == {"boxes", "message"}
