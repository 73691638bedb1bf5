"""One module for each file format, and the JSON, XML and text plumbing that they share."""
