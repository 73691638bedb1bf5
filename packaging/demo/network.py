"""A tiny anchor-free detector, and its export in the YOLOv8 output layout."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

SIZE = 448
STRIDES = (8, 16, 32)
NECK = 32


def unit(inputs: int, outputs: int, stride: int = 1, kernel: int = 3, groups: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


def separable(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(unit(inputs, inputs, stride, 5, inputs), unit(inputs, outputs, kernel=1))


class Detector(nn.Module):
    """Three feature maps, merged from coarse to fine; each cell predicts one box and its class scores."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        self.stages = nn.ModuleList(
            [
                nn.Sequential(unit(3, 16, 2), unit(16, 16, 2), unit(16, 32, 2), unit(32, 32)),
                nn.Sequential(unit(32, 48, 2), unit(48, 48), separable(48, 48)),
                nn.Sequential(separable(48, 64, 2), separable(64, 64), separable(64, 64)),
            ]
        )
        self.laterals = nn.ModuleList(unit(width, NECK, kernel=1) for width in (32, 48, 64))
        self.heads = nn.ModuleList(
            nn.Sequential(unit(NECK, NECK), separable(NECK, NECK), nn.Conv2d(NECK, 4 + classes, 1))
            for _ in STRIDES
        )
        for head in self.heads:
            nn.init.constant_(head[-1].bias[4:], -5.0)
        cells = [
            ((column + 0.5) * stride, (row + 0.5) * stride, stride)
            for stride in STRIDES
            for row in range(SIZE // stride)
            for column in range(SIZE // stride)
        ]
        self.register_buffer("cells", torch.tensor(cells).T[None])  # [1, (x, y, stride), A]

    def detect(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """Boxes [B, cxcywh, A] in input pixels, and class logits [B, nc, A]."""
        maps = []
        for stage, lateral in zip(self.stages, self.laterals, strict=True):
            images = stage(images)
            maps.append(lateral(images))
        for level in (1, 0):
            maps[level] = maps[level] + functional.interpolate(maps[level + 1], scale_factor=2.0)
        raw = torch.cat([head(map_).flatten(2) for head, map_ in zip(self.heads, maps, strict=True)], 2)
        centres, strides = self.cells[:, :2], self.cells[:, 2:]
        sizes = raw[:, 2:4].clamp(max=2.5).exp() * (3 * strides)
        return torch.cat([centres + raw[:, :2] * strides, sizes], 1), raw[:, 4:]

    def forward(self, images: Tensor) -> Tensor:
        boxes, logits = self.detect(images)
        return torch.cat([boxes, logits.sigmoid()], 1)


def export(detector: Detector, names: Sequence[str], path: Path) -> None:
    example = (torch.zeros(1, 3, SIZE, SIZE),)
    detector = detector.cpu().eval()
    torch.onnx.export(
        detector,
        example,
        path,
        input_names=["images"],
        output_names=["output0"],
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load(path)
    shape = model.graph.output[0].type.tensor_type.shape
    for dimension, length in zip(shape.dim, detector(*example).shape, strict=True):
        dimension.dim_value = length
    metadata = {
        "description": "Tiny detector trained on synthetic circuit boards",
        "names": repr(dict(enumerate(names))),
        "imgsz": repr([SIZE, SIZE]),
        "stride": repr(max(STRIDES)),
        "task": "detect",
    }
    onnx.helper.set_model_props(model, metadata)
    onnx.save(model, path)
