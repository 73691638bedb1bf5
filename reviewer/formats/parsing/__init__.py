"""The JSON, XML and text plumbing that the codecs share."""
