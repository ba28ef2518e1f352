"""Where a copy goes, and how large it may be. `python/contract/tables.ts` describes the files."""

from __future__ import annotations

import os
from dataclasses import dataclass

from daglens_worker.errors import refuse

# A page is read by decoding the group of rows that it lies in.
ROWS_IN_GROUP = 50_000


@dataclass
class Destination:
    asset: str
    folder: str
    cells: int
    size: int

    def file(self, name: str) -> str:
        """Made here, so that it is private whichever library fills it."""
        path = os.path.join(self.folder, name)
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        return path

    def most_rows(self, columns: int) -> int:
        return self.cells // max(columns, 1)

    def admit(self, rows: int, columns: int) -> None:
        if rows > self.most_rows(columns):
            raise refuse("copy-too-many-cells", asset=self.asset, limit=f"{self.cells:,}")

    def admit_size(self, size: float) -> None:
        if size > self.size:
            raise refuse("copy-too-large", asset=self.asset, limit=f"{self.size / 1e9:g} GB")


def stored_names(count: int) -> list[str]:
    """The user's names may be empty, equal, or equal but for their case. DuckDB allows none."""
    return [f"c{position}" for position in range(count)]
