"""Reads a JSON document, or one document on each line."""

from __future__ import annotations

import gzip
import json
import re
from decimal import Decimal
from typing import Any, cast

from daglens_worker.errors import refuse

# A document has to be held in memory, where it takes several times its size.
MAX_BYTES = 200_000_000
DIGITS_OF_A_FLOAT = 15


def read(path: str) -> Any:
    with (gzip.open if path.lower().endswith(".gz") else open)(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise refuse("preview-too-large", path=path)
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    decoder, blank = json.JSONDecoder(parse_float=exact_number), re.compile(r"\s*")
    documents: list[Any] = []
    position = 0
    while (space := blank.match(text, position)) and space.end() < len(text):
        document, position = decoder.raw_decode(text, space.end())
        documents.append(document)
    is_by_line = re.search(r"\.(jsonl|ndjson)(\.gz)?$", path, re.IGNORECASE)
    return as_records(documents[0]) if len(documents) == 1 and not is_by_line else documents


def as_records(document: Any) -> Any:
    """By default, pandas writes each column as an object whose keys are the row numbers."""
    columns = cast("dict[str, Any]", document) if isinstance(document, dict) else {}
    if not columns or not all(isinstance(column, dict) for column in columns.values()):
        return cast(Any, document)
    rows = list(next(iter(columns.values())))
    is_numbered = bool(rows) and set(rows) == set(map(str, range(len(rows))))
    if not is_numbered or any(list(column) != rows for column in columns.values()):
        return cast(Any, document)
    return [{name: column[row] for name, column in columns.items()} for row in rows]


def exact_number(text: str) -> float | Decimal:
    number = float(text)
    is_short = len(text) <= DIGITS_OF_A_FLOAT
    return number if is_short or Decimal(repr(number)) == Decimal(text) else Decimal(text)
