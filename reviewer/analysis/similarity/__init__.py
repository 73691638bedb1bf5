"""What crops look like: look-alikes, labels that look like another class, and what to label next."""
