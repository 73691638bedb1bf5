"""ONNX Runtime: choosing a device, and opening and running a network on it."""
