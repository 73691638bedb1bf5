"""The open review and where the user is in it. Widgets read this and call it."""
