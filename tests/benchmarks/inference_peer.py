"""Ultralytics' side of `inference.py` and `inference_exports.py`, run by a Python that has it installed.

It stays offline, and writes only into the working directory.
"""

import json
import os
import sys
import time
from pathlib import Path

Path("ultralytics-settings").mkdir(exist_ok=True)
os.environ.update(
    YOLO_OFFLINE="1",
    YOLO_AUTOINSTALL="0",
    YOLO_VERBOSE="0",
    YOLO_CONFIG_DIR=str(Path("ultralytics-settings").resolve()),
    ORT_DISABLE_TELEMETRY="1",
)

import cv2  # noqa: E402
import torch  # noqa: E402
import ultralytics  # noqa: E402

ultralytics.settings.update(sync=False)


def val(model, data, device, task, settings=({},)):
    """For each of `settings`, print the seconds from `val`'s first batch to the end of its last NMS.

    `pytorch` among them runs the ONNX file's weights in PyTorch.
    """
    import onnxruntime
    from ultralytics.data import utils

    if device != "cpu" and "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
        sys.exit("The peer would run on the CPU. Install onnxruntime-gpu beside Ultralytics.")
    utils.check_font = lambda font: None  # it would download one
    marks = {}

    loaded = ultralytics.YOLO(model, task=task)

    class Unscored(loaded.task_map[task]["validator"]):
        """Files to boxes and no more, as our side is timed."""

        def init_metrics(self, model):
            super().init_metrics(model)
            marks["start"], marks["cpu"] = time.perf_counter(), time.process_time()

        def update_metrics(self, preds, batch):
            marks["boxes"] = marks.get("boxes", 0) + sum(len(found["cls"]) for found in preds)
            marks["seconds"] = time.perf_counter() - marks["start"]
            marks["cpu_seconds"] = time.process_time() - marks["cpu"]

        def get_stats(self):
            return {}

        def print_results(self):
            pass

    for options in settings:
        marks.clear()
        detector = in_pytorch(model) if options.get("pytorch") else ultralytics.YOLO(model, task=task)
        given = {name: value for name, value in options.items() if name != "pytorch"}
        detector.val(
            Unscored, data=data, device=device, plots=False, project=str(Path("runs").resolve()), **given
        )
        print(json.dumps({**marks, "settings": options}), flush=True)


def in_pytorch(model):
    """YOLOv8n from its YAML, fused, with the weights of an export, whose output it is checked to give."""
    import onnx
    import onnxruntime

    detector = ultralytics.YOLO("yolov8n.yaml")
    network = detector.model.eval().fuse(verbose=False)
    weights = {
        t.name: torch.tensor(onnx.numpy_helper.to_array(t)) for t in onnx.load(model).graph.initializer
    }
    network.load_state_dict({name: weights[name] for name in network.state_dict()})
    pixels = torch.rand(1, 3, 640, 640)
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    (expected,) = session.run(None, {"images": pixels.numpy()})
    with torch.no_grad():
        torch.testing.assert_close(network(pixels)[0], torch.tensor(expected), rtol=1e-3, atol=1e-2)
    return detector


def export(exports, photo, confidence):
    """Write KIND.onnx and, in KIND.json, what the predictor finds with it."""
    for kind, (config, options) in exports.items():
        torch.manual_seed(0)
        family = ultralytics.RTDETR if "detr" in config else ultralytics.YOLO
        model = family(config)
        options = {"imgsz": [128, 160], **options}
        enliven(model.model, photo, options["imgsz"])
        Path(model.export(format="onnx", simplify=False, conf=confidence, **options)).replace(f"{kind}.onnx")
        task = {} if family is ultralytics.RTDETR else {"task": model.task}
        copies = [photo] * options.get("batch", 1)
        found = family(f"{kind}.onnx", **task).predict(
            copies, conf=confidence, imgsz=options["imgsz"], rect=False
        )
        Path(f"{kind}.json").write_text(json.dumps(found[0].boxes.data.tolist()))


def enliven(network, photo, size):
    """A fresh network scores everything alike. Fit its normalisation to the photo and spread its scores."""
    from ultralytics.data.augment import LetterBox

    pixels = torch.from_numpy(LetterBox(size)(image=cv2.imread(photo))).permute(2, 0, 1)[None].flip(1) / 255
    norms = [module for module in network.modules() if isinstance(module, torch.nn.BatchNorm2d)]
    network.eval()
    for norm in norms:
        norm.train().momentum = 1.0
        norm.weight.data.fill_(0.5)
    with torch.no_grad():
        network(torch.cat([pixels, pixels.flip(3), torch.full_like(pixels, 0.45)]))
        for name, layer in network.model[-1].named_modules():
            if "cv3" in name and isinstance(layer, torch.nn.Conv2d) and layer.bias is not None:
                layer.weight.mul_(5)
                layer.bias.fill_(-5 if layer.out_channels > 1 else -3)
            if "cv2" in name and isinstance(layer, torch.nn.Conv2d) and layer.out_channels == 4:
                layer.bias.fill_(2)  # YOLO26's distances, which must come out positive
            if "score_head" in name and isinstance(layer, torch.nn.Linear):
                layer.bias.fill_(-4)
    network.eval()


if __name__ == "__main__":
    {"val": val, "export": export}[sys.argv[1]](**json.loads(sys.argv[2]))
