"""One function a command: load, work out, return a view."""
