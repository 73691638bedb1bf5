"""From a photo to its boxes: letterboxing, the network, decoding and NMS."""
