"""The patches that fit every version of Dagster. Each back end lists those that it uses."""
