import string
import uuid

import numpy as np
import pytest

from reviewer.analysis.slices.families import name_families


def random_text(rng, letters, length):
    return "".join(rng.choice(list(letters), length))


NO_FAMILY = {
    "coco": lambda rng, n: f"{rng.integers(600_000):012}.jpg",
    "coco 2014": lambda rng, n: f"COCO_val2014_{rng.integers(600_000):012}.jpg",
    "serial": lambda rng, n: f"IMG_{n}.jpg",
    "frames in folders": lambda rng, n: f"{n % 8}/frame_{n // 8:03}.png",
    "hashes": lambda rng, n: f"{rng.bytes(8).hex()}.jpg",
    "uuids": lambda rng, n: f"{uuid.UUID(bytes=rng.bytes(16))}.jpg",
    "video ids": lambda rng, n: random_text(rng, string.ascii_letters + string.digits + "-_", 11) + ".jpg",
}


@pytest.mark.parametrize("kind", NO_FAMILY)
@pytest.mark.parametrize("count", [0, 40, 250, 1500])
def test_numbers_and_hashes_make_no_family(kind, count):
    rng = np.random.default_rng(count)
    assert name_families([NO_FAMILY[kind](rng, n) for n in range(count)]).values == ()


@pytest.mark.parametrize(
    ("patterns", "families"),
    [
        (["Video1_{}.jpg", "Video2_{}.jpg", "a/ppe_{}.png", "{}.jpg"], ["Video*", "Video*", "ppe_*", None]),
        (["site_cam10_{}.jpg", "site_cam2_{}.jpg"], ["site_cam10_*", "site_cam2_*"]),
        (["2007_{}", "2008_{}"], ["2007_*", "2008_*"]),
        (["白天{}.jpg", "夜间 ({}).jpg", "P{}.png"], ["白天*", "夜间 *", "P*"]),
    ],
)
def test_names_part_at_the_first_word_or_number_that_differs(patterns, families):
    found = name_families([*(pattern.format(n) for n in range(20) for pattern in patterns), "odd one.jpg"])
    assert [[*found.values, None][code] for code in found.codes] == [*families * 20, None]
