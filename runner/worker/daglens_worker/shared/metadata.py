"""Builds the values of `common/model/metadata.ts`."""

from __future__ import annotations

import json
import math
import os
from typing import Any

from daglens_worker.channel import Json

# Room for an embedded plot. Dagster's instance keeps the whole value.
MAX_TEXT_LENGTH = 1_000_000
MAX_EXACT_INTEGER = 2**53


def from_json(value: Any) -> Json:
    if isinstance(value, bool):
        return {"kind": "bool", "value": value}
    if isinstance(value, (int, float)):
        return number(value)
    return text("text", value) if isinstance(value, str) else json_text(value)


def number(value: float) -> Json:
    """As text, where JavaScript could not hold it."""
    fits = abs(value) <= MAX_EXACT_INTEGER if isinstance(value, int) else math.isfinite(value)
    return {"kind": "number", "value": value} if fits else text("text", str(value))


def path(value: str) -> Json:
    return text("path", value if "://" in value else os.path.abspath(value))


def json_text(value: Any) -> Json:
    return text("json", json.dumps(value, indent=2, ensure_ascii=False, default=str))


def text(kind: str, value: str) -> Json:
    return {"kind": kind, "value": value[:MAX_TEXT_LENGTH]}
