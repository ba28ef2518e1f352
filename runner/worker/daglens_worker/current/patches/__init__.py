"""The patches of Dagster 1.9 and later, one in each module."""
