"""Asset and check keys, in the spelling of `common/model/asset-key.ts`."""

from __future__ import annotations

import re
from typing import Any, Iterable

import dagster as dg

from daglens_worker.channel import Json


def key_text(key: Any) -> str:
    return "/".join(part.replace("/", "\\/") for part in key.path)


def key_texts(keys: Iterable[Any]) -> list[str]:
    return sorted(map(key_text, keys))


def parse_key(text: str) -> dg.AssetKey:
    return dg.AssetKey([part.replace("\\/", "/") for part in re.split(r"(?<!\\)/", text)])


def check_json(key: Any) -> Json:
    return {"asset": key_text(key.asset_key), "name": key.name}


def parse_check(check: Json) -> dg.AssetCheckKey:
    return dg.AssetCheckKey(parse_key(check["asset"]), check["name"])
