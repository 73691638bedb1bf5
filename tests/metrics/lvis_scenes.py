"""Seeded federated datasets, as an LVIS file and its results."""

import numpy as np


def lvis_scene(seed, images=6, classes=5, most=330):
    """One image has `most` predictions, which is past the cap. Scores tie, and some boxes have no area."""
    random = np.random.default_rng(seed)
    file = {"images": [], "annotations": []}
    file["categories"] = [
        {"id": 2 * c + 1, "name": f"c{c}", "frequency": "rcf"[c % 3]} for c in range(classes)
    ]
    ids, results = [category["id"] for category in file["categories"]], []

    def box():
        return [*random.integers(0, 300, 2).tolist(), *random.integers(5, 160, 2).tolist()]

    for image in range(1, images + 1):
        labels = [(int(random.choice(ids)), box()) for _ in range(random.integers(0, 7))]
        present = {cls for cls, _ in labels}
        file["images"].append(
            {
                "id": image,
                "coco_url": f"http://images.invalid/{'val' if image % 2 else 'train'}2017/{image:012}.jpg",
                "width": 500,
                "height": 500,
                "neg_category_ids": [cls for cls in ids if cls not in present and random.random() < 0.5],
                "not_exhaustive_category_ids": [cls for cls in sorted(present) if random.random() < 0.3],
            }
        )
        for cls, (x, y, w, h) in labels:
            label = {"image_id": image, "category_id": cls, "bbox": [x, y, w, h], "area": w * h}
            outline = [[x, y, x + w, y, x + w, y + h, x, y + h]]
            file["annotations"].append(label | {"id": len(file["annotations"]) + 1, "segmentation": outline})
        found = [(cls, (np.add(b, random.normal(0, 4, 4))).clip(0).tolist()) for cls, b in labels * 2]
        found += [(int(random.choice(ids)), box()) for _ in range(most if image == 2 else 8)]
        found.append((ids[0], [5, 5, 0, 9]))
        for at in random.permutation(len(found)):
            score = round(random.random(), 2)
            results.append(
                {"image_id": image, "category_id": found[at][0], "bbox": found[at][1], "score": score}
            )
    return file, results
