"""The public libraries whose import is put to a trial, not watched. The wide tests use each."""

from __future__ import annotations

import functools
import io
import sys
from typing import Any, Callable, Dict

# Each is given the module of its key, if that has been imported.
Actions = Dict[str, Callable[[Any], Any]]

LISTED = frozenset(
    """
    dagster dagster_shared dagster_pipes dagster_graphql dagster_airbyte dagster_aws dagster_azure
    dagster_celery dagster_cloud dagster_cloud_cli dagster_databricks dagster_dbt dagster_dlt
    dagster_docker dagster_duckdb dagster_duckdb_pandas dagster_duckdb_polars dagster_fivetran
    dagster_gcp dagster_k8s dagster_openai dagster_pandas dagster_pandera dagster_polars
    dagster_postgres dagster_pyspark dagster_slack dagster_sling dagster_snowflake
    dagster_snowflake_pandas

    duckdb geopandas numpy openpyxl pandas pandera polars pyarrow pyproj pyspark shapely
    joblib networkx scipy sklearn statsmodels threadpoolctl torch xgboost
    PIL altair matplotlib plotly seaborn
    dbt dlt psycopg2 redis snowflake.connector sqlalchemy sqlglot amqp celery kombu

    aiohttp anthropic azure.core azure.identity azure.storage boto3 botocore cryptography docker
    fsspec google.api_core google.auth google.cloud.bigquery google.cloud.storage google.oauth2
    google.protobuf googleapiclient grpc httpx jwt kubernetes openai requests s3fs slack_sdk
    smart_open upath urllib3

    annotated_types attr attrs backoff bs4 click dateutil dotenv faker jinja2 jsonschema loguru lxml
    orjson packaging pendulum pydantic pydantic_core pydantic_settings pytz rich structlog tabulate
    tenacity tomli tomlkit tqdm typing_extensions yaml
    """.split()  # noqa: SIM905
)

# Files that a library keeps open, and that its forks can share. PROJ only reads this one.
KEPT_OPEN = ("proj.db",)

# Any lock of `multiprocessing` starts this helper process, as dbt's does when models are selected.
TRACKER = "multiprocessing.resource_tracker"

# Python reseeds `random` by itself.
REPAIRS: Actions = {
    "numpy.random": lambda random: random.seed(),
    "torch": lambda torch: torch.default_generator.seed(),
    "faker.generator": lambda generator: generator.random.seed(),
    # Dagster's steps share their parent's tracker too, and do not take it for their own child.
    TRACKER: lambda tracker: setattr(tracker._resource_tracker, "_pid", None),
}

DRAWS: Actions = {
    "random": lambda random: random.random(),
    "numpy.random": lambda random: random.random(),
    "torch": lambda torch: torch.nn.Linear(4, 1).weight.tolist(),
    "faker.generator": lambda generator: generator.random.random(),
    "polars": lambda pl: pl.Series(range(99)).shuffle().to_list(),
    "duckdb": lambda duckdb: duckdb.connect().sql("select random()").fetchall(),
    "cryptography.fernet": lambda fernet: fernet.Fernet.generate_key(),
}

# Work that needs the library's own threads, which a fork may have lost.
EXERCISES: Actions = {
    "numpy": lambda np: np.ones((300, 300)) @ np.ones((300, 300)),
    "scipy.linalg": lambda linalg: linalg.svd(linalg.hilbert(200)),
    "pandas": lambda pd: pd.read_csv(io.StringIO("a,b\nx,1\nx,2")).groupby("a").sum(),
    "pyarrow.parquet": lambda pq: pq.write_table(
        sys.modules["pyarrow"].table({"a": [1]}), io.BytesIO()
    ),
    "polars": lambda pl: pl.LazyFrame({"a": range(9_999)}).unique().sort("a").collect(),
    "duckdb": lambda duckdb: duckdb.sql("select sum(range) from range(999999)").fetchall(),
    "sklearn.cluster": lambda cluster: cluster.KMeans(2, n_init=1).fit([[0], [1], [9]]),
    "torch": lambda torch: torch.ones(300, 300) @ torch.ones(300, 300),
    "pyproj": lambda pyproj: pyproj.Transformer.from_crs(4326, 3857).transform(1, 1),
    "xgboost": lambda xgb: xgb.train({}, xgb.DMatrix([[0], [1]], [0, 1]), 1),
}


@functools.lru_cache(maxsize=None)
def library_of(module: str) -> str | None:
    """The listed library that the module is part of."""
    if module in LISTED or not module:
        return module or None
    return library_of(module.rpartition(".")[0])


def perform(actions: Actions) -> dict[str, Any]:
    loaded = ((name, sys.modules.get(name)) for name in actions)
    return {name: actions[name](module) for name, module in loaded if module is not None}


def repair_after_fork() -> None:
    perform(REPAIRS)
