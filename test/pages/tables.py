import datetime as dt
import os
from decimal import Decimal

import dagster as dg
import duckdb
import numpy as np
import pandas as pd


@dg.asset
def orders():
    rng, size = np.random.default_rng(1), 1000
    notes = ["=1+1", "", None, "two\nlines", "a\tb", "<b>null</b>", "null", " 007", "x" * 3000]
    frame = pd.DataFrame(
        {
            "id": np.arange(size) + 2**60,
            "city": pd.Categorical(rng.choice(["Oslo", "Roma", "Lima"], size, p=[0.6, 0.3, 0.1])),
            "weight": rng.normal(50, 12, size).round(2),
            "note": [notes[n % len(notes)] for n in range(size)],
            "price": [Decimal(n % 97) / 4 for n in range(size)],
            "placed": pd.date_range("2024-03-30", periods=size, freq="h", tz="Europe/Rome"),
            "wait": [dt.timedelta(minutes=int(n)) for n in rng.exponential(600, size)],
            "paid": rng.random(size) < 0.8,
            "tags": [{"gift": n % 2 == 0, "sizes": [n % 3]} for n in range(size)],
        }
    )
    frame.loc[1::50, "weight"] = np.nan
    return frame


def saved(name, query):
    path = os.path.abspath(f"{name}.parquet")
    duckdb.sql(query).write_parquet(path)
    return dg.MaterializeResult(metadata={"path": path})


@dg.asset
def tall():
    return saved("tall", "select range::int as n from range(3000000)")


@dg.asset
def wide():
    columns = ", ".join(f"range * 1000 + {n} as w{n}" for n in range(600))
    return saved("wide", f"select {columns} from range(300)")


@dg.asset
def report():
    return "Dear all,\n<b>sales</b> are up."


defs = dg.Definitions(assets=[orders, tall, wide, report])
