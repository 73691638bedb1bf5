"""The main window and the parts that frame every panel."""
