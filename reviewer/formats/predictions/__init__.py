"""Reading saved predictions, and matching their images, boxes and classes to a dataset's."""
