"""Run by the component beside it, and never imported."""
