"""The docked panels and the central tabs."""
