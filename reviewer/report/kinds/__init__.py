"""One module for each kind of report, named after its extension. Each has `write(content, path, progress)`."""
