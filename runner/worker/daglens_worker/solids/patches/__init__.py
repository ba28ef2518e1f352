"""The patches of Dagster 0.11 and 0.12, one in each module."""
