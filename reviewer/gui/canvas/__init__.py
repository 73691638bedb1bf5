"""The photo, its boxes, and editing them with the mouse."""
