from __future__ import annotations

import re

MASK = "***"
URL_PASSWORD = re.compile(r"(?<=://)([^\s:/@]*):[^\s/]+@")


class RemoteError(Exception):
    """A task failed, or could not be delivered."""

    def __init__(self, message: str) -> None:
        super().__init__(without_passwords(message))


def without_passwords(text: str) -> str:
    return URL_PASSWORD.sub(rf"\1:{MASK}@", text)
