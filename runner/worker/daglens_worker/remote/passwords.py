"""Keeps a broker's password out of the run config that is recorded."""

from __future__ import annotations

import re
from typing import Any

from daglens_worker.channel import Json
from daglens_worker.errors import refuse

PASSWORD_IN_URL = re.compile(r"(://[^\s:/@]*):\S+@")
MASKED = ":***@"


def without_broker_passwords(config: Json) -> Json:
    return {**config, "execution": mask(config["execution"])} if "execution" in config else config


def refuse_masked_passwords(config: Json) -> None:
    if MASKED in str(config.get("execution")):
        raise refuse("broker-password-not-kept")


def mask(value: Any) -> Any:
    if isinstance(value, str):
        return PASSWORD_IN_URL.sub(rf"\1{MASKED}", value)
    items = getattr(value, "items", None)
    return {key: mask(item) for key, item in items()} if items else value
