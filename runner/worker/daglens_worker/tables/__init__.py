"""Writes a copy of a value for DuckDB to read. Its modules are imported only on demand."""

from __future__ import annotations

from daglens_worker.channel import Json


def copy_json_file(path: str, destination: Json) -> Json:
    from daglens_worker.tables import destinations, json_files, values

    return values.write(json_files.read(path), destinations.Destination(**destination))


def list_tables(database: str) -> list[tuple[str, str]] | None:
    from daglens_worker.tables import catalogue

    return catalogue.list_tables(database)
