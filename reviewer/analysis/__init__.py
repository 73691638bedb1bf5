"""Why the errors happen: their types and cost, weak slices, suspect labels and comparisons."""
