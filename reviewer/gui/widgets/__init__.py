"""General widgets, the theme and drawing. Nothing here knows of a review."""
