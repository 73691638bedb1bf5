"""Box tables, geometry, classes and image decoding: what every other package builds on."""
