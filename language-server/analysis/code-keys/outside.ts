/** Which names from outside the project may give another answer on another day. */

// Any other library may talk to the world.
const selfContained = new Set(
  `__future__ abc altair array ast asyncio attr attrs base64 bisect builtins calendar cmath codecs
  collections concurrent contextlib copy csv dagster dagster_dbt dagster_pandas dagster_pandera
  dataclasses datetime dateutil decimal difflib duckdb enum fnmatch fractions functools geopandas glob
  gzip hashlib heapq html importlib inspect io itertools jinja2 json lightgbm logging math matplotlib
  networkx numbers numpy operator os pandas pandera pathlib pendulum pickle pkgutil plotly polars pprint
  pyarrow pydantic pytz queue re scipy seaborn shapely sklearn statistics statsmodels string struct sys
  textwrap threading time toml tomli tomllib tqdm traceback types typing typing_extensions unicodedata
  warnings xgboost xml yaml zipfile zlib zoneinfo`.split(/\s+/),
);

const environment = /^os\.(environ|getenv)|^dotenv|^decouple|\.(EnvVar|BaseSettings)\b|^sys\.argv/;

const exceptions =
  /^os\.(system|popen|urandom)|^time\.(time|monotonic|perf_counter|localtime|gmtime|strftime)|^duckdb\.connect|^numpy\.random|^builtins\.input|^dagster\.(Pipes|open_pipes)|\.(read_sql|read_gbq|read_database|fetch_)/;

/** Methods that tell the time, or ask Dagster's own records. */
export const outsideAttributes = new Set(["now", "utcnow", "today", "yesterday", "instance"]);

export const readsEnvironment = (external: string): boolean => environment.test(external);

export function isOutside(external: string): boolean {
  if (/^urllib\.parse\./.test(external)) return false;
  return (
    !selfContained.has(external.replace(/\..*/, "")) ||
    environment.test(external) ||
    exceptions.test(external)
  );
}
