"""Running an ONNX detector over a dataset. `job.Job` is the way in; `settings` is light to import."""
