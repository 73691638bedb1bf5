"""One module for each kind of report, by its extension. Each has `write(content, path, progress)`."""
