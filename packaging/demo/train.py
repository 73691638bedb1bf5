"""Train the demo's detector on boards that are not in the demo. Needs torch and onnx.

It sees few boards, and no bad photos, so that it makes the mistakes of a first attempt.
"""

from __future__ import annotations

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import torch
from camera import PHOTO, photograph
from network import SIZE, Detector, export
from numpy.typing import NDArray
from parts import CLASSES
from torch import Tensor
from torch.nn import functional

SERIES = 2  # the demo's own photos are series 1
MOST_PARTS = 20
PAD = 114


def example(index: int, flawed: float) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """A letterboxed photo, and rows of (cx, cy, w, h, class) padded with class -1."""
    cv2.setNumThreads(1)
    photo = photograph((SERIES, index), flawed)
    pixels = cv2.imdecode(np.frombuffer(photo.jpeg(), np.uint8), cv2.IMREAD_COLOR)[..., ::-1]
    scale = SIZE / PHOTO[0]
    height = round(PHOTO[1] * scale)
    top = (SIZE - height) // 2
    image = np.full((SIZE, SIZE, 3), PAD, np.uint8)
    image[top : top + height] = cv2.resize(pixels, (SIZE, height))
    low, high = photo.boxes[:, :2] * scale, photo.boxes[:, 2:] * scale
    rows = np.tile(np.float32([0, 0, 1, 1, -1]), (MOST_PARTS, 1))
    rows[: len(low)] = np.column_stack([(low + high) / 2 + (0, top), high - low, photo.kinds])
    return image, rows


def augment(images: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
    """Flip, zoom, shift and tint each image."""

    def uniform(low: float, high: float, *shape: int) -> Tensor:
        return torch.empty(len(images), *shape, device=images.device).uniform_(low, high)

    zoom, shift = uniform(0.85, 1.15, 1) * uniform(-1, 1, 2).sign(), uniform(-0.06, 0.06, 2)
    matrix = torch.cat([torch.diag_embed(1 / zoom), (-shift / zoom)[..., None]], 2)
    grid = functional.affine_grid(matrix, list(images.shape), align_corners=False)
    tinted = images * uniform(0.75, 1.15, 1, 1, 1) * uniform(0.92, 1.08, 3, 1, 1)
    moved = functional.grid_sample(tinted - PAD, grid, align_corners=False) + PAD
    centres = (rows[..., :2] - SIZE / 2) * zoom[:, None] + (1 + shift[:, None]) * SIZE / 2
    return moved.clamp(0, 255) / 255, torch.cat(
        [centres, rows[..., 2:4] * zoom.abs()[:, None], rows[..., 4:]], 2
    )


def overlap(a: Tensor, b: Tensor) -> Tensor:
    """IoU of cxcywh boxes along the last axis."""
    low = torch.maximum(a[..., :2] - a[..., 2:] / 2, b[..., :2] - b[..., 2:] / 2)
    high = torch.minimum(a[..., :2] + a[..., 2:] / 2, b[..., :2] + b[..., 2:] / 2)
    sides = (high - low).clamp(min=0)
    shared = sides[..., 0] * sides[..., 1]
    return shared / (a[..., 2] * a[..., 3] + b[..., 2] * b[..., 3] - shared)


def loss(detector: Detector, images: Tensor, rows: Tensor) -> Tensor:
    """A cell answers for the part under it if the part suits its stride, and scores by how well it fits."""
    boxes, logits = (output.transpose(1, 2) for output in detector.detect(images))
    cells = detector.cells[0].T[None, :, None]  # [1, A, 1, 3], against rows as [B, 1, parts, 5]
    sizes, strides = rows[:, None, :, 2:4], cells[..., 2:]
    span = (sizes.amax(-1, keepdim=True) / strides)[..., 0]
    suits = ((span > 2.5) | (strides[..., 0] == 8)) & (span < 7)
    near = ((cells[..., :2] - rows[:, None, :, :2]).abs() < (sizes * 0.4).maximum(strides * 0.55)).all(-1)
    positive, owner = (near & suits & (rows[:, None, :, 4] >= 0)).float().max(2)
    wanted = rows.gather(1, owner[..., None].expand(-1, -1, 5))
    iou = overlap(boxes, wanted[..., :4])
    drift = ((boxes[..., :2] - wanted[..., :2]).abs() / wanted[..., 2:4]).sum(-1)
    kinds = functional.one_hot(wanted[..., 4].long().clamp(min=0), logits.shape[-1])
    scores = kinds * (positive * iou.detach().sqrt())[..., None]
    naming = functional.binary_cross_entropy_with_logits(logits, scores, reduction="sum")
    return (naming + 2 * (positive * (1 - iou + drift)).sum()) / positive.sum().clamp(min=1)


def train(images: Tensor, rows: Tensor, steps: int, batch: int) -> Detector:
    torch.manual_seed(0)
    detector = Detector(len(CLASSES)).to(images.device)
    optimiser = torch.optim.AdamW(detector.parameters(), weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=steps, pct_start=0.15)
    for step in range(steps):
        chosen = torch.randint(len(images), (batch,), device=images.device)
        cost = loss(detector, *augment(images[chosen].float(), rows[chosen]))
        optimiser.zero_grad()
        cost.backward()
        torch.nn.utils.clip_grad_norm_(detector.parameters(), 5.0)
        optimiser.step()
        schedule.step()
        if step % 500 == 0 or step == steps - 1:
            print(f"step {step}: loss {cost.item():.3f}", flush=True)
    return detector


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the ONNX file to write")
    parser.add_argument("--boards", type=int, default=80)
    parser.add_argument("--flawed", type=float, default=0.0, help="share of bad photos")
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--batch", type=int, default=16)
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        examples = list(pool.map(example, range(options.boards), [options.flawed] * options.boards))
    device = "cuda" if torch.cuda.is_available() else "cpu"
    images, rows = (torch.from_numpy(np.stack(column)).to(device) for column in zip(*examples, strict=True))
    detector = train(images.permute(0, 3, 1, 2), rows, options.steps, options.batch)
    export(detector, list(CLASSES), options.output)


if __name__ == "__main__":
    main()
