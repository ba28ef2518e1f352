"""The Python half of the runner."""
