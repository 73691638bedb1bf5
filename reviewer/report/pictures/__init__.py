"""Photos and crops with boxes drawn on them."""
