/** Kinds of import-time code, for the comparison of steps with fresh interpreters. */

export interface Effect {
  /** An expression. Steps write their results beside the files that it reads. */
  value: string;
  /** Statements that come before it. */
  setUp?: string;
  /** What step number `n` does to the world, so that the next import would find it changed. */
  change?: string;
  /** Whether the import is to be shared for as long as nothing changes. */
  shared: boolean;
}

export const world = {
  "world/a.txt": "start",
  "world/settings.yaml": "schema: start\n",
  "world/settings.ini": "[a]\nb = start\n",
  "world/values.env": "FLAVOUR=start\n",
  "world/rows.csv": "id\n0\n",
  "world/inbox/0/_SUCCESS": "",
  "generated/__init__.py": "",
  "generated/table.py": "VERSION = 'start'\n",
  "site-packages/acme/__init__.py": "RATE = 'start'\n",
};

// Of one size, and perhaps within one tick of the file system's clock.
const write = (file: string, text = "step{n}") => `Path("${file}").write_text(f"${text}")`;
const toggle = (file: string) => `p = Path("${file}"); p.unlink() if p.exists() else p.touch()`;
const drop = `os.mkdir(f"world/inbox/s{n}"); Path(f"world/inbox/s{n}/_SUCCESS").touch()`;
const text = write("world/a.txt");
const rows = write("world/rows.csv", "id\\n{n + 1}\\n");
const attempt = (expression: string, error: string) =>
  `def attempt():\n    try: return ${expression}\n    except ${error}: return "missing"`;

const stamped: Omit<Effect, "shared">[] = [
  { value: `open("world/a.txt").read()`, change: text },
  { value: `Path(__file__).resolve().parent.joinpath("world/a.txt").read_bytes()`, change: text },
  {
    setUp: "import yaml",
    value: `yaml.safe_load(Path("world/settings.yaml").read_text())`,
    change: write("world/settings.yaml", "schema: step{n}\\n"),
  },
  {
    setUp: "import configparser; ini = configparser.ConfigParser()",
    value: `(ini.read("world/settings.ini"), ini["a"]["b"])`,
    change: write("world/settings.ini", "[a]\\nb = step{n}\\n"),
  },
  {
    setUp: "import dotenv",
    value: `dict(dotenv.dotenv_values("world/values.env"))`,
    change: write("world/values.env", "FLAVOUR=step{n}\\n"),
  },
  { setUp: "import csv", value: `list(csv.reader(open("world/rows.csv")))`, change: rows },
  { value: `os.path.exists("world/flag")`, change: toggle("world/flag") },
  { value: `Path("world/flag").is_file()`, change: toggle("world/flag") },
  { value: `os.access("world/a.txt", os.X_OK)`, change: `os.chmod("world/a.txt", 0o755)` },
  {
    setUp: attempt(`open("world/flag").read()`, "OSError"),
    value: "attempt()",
    change: toggle("world/flag"),
  },
  {
    value: `os.path.realpath("world/link")`,
    change: `os.symlink(str(n), "world/next"); os.replace("world/next", "world/link")`,
  },
  { value: `sorted(os.listdir("world/inbox"))`, change: drop },
  { value: `sorted(map(str, Path("world").rglob("_SUCCESS")))`, change: drop },
  { value: `sorted(folder for folder, _, _ in os.walk("world"))`, change: drop },
  {
    setUp: "import glob",
    value: `glob.glob("world/inbox/*/_SUCCESS")`,
    change: toggle("world/inbox/0/_SUCCESS"),
  },
  {
    value: `list(Path("world/inbox").glob("*/_SUCCESS"))`,
    change: toggle("world/inbox/0/_SUCCESS"),
  },
  {
    value: `importlib.import_module("generated.table").VERSION`,
    change: write("generated/table.py", "VERSION = 'step{n}'\\n"),
  },
  {
    setUp: attempt(`importlib.import_module("generated.later").__name__`, "ImportError"),
    value: "attempt()",
    change: toggle("generated/later.py"),
  },
  {
    setUp: "import importlib.util",
    value: `bool(importlib.util.find_spec("plugin"))`,
    change: toggle("site-packages/plugin.py"),
  },
  {
    setUp: "import acme",
    value: "acme.RATE",
    change: write("site-packages/acme/__init__.py", "RATE = 'step{n}' * {n + 2}\\n"),
  },
  { setUp: "import acme", value: "acme.__file__", change: toggle("acme.py") },
];

const constant: Omit<Effect, "shared">[] = [
  { setUp: "import dotenv; dotenv.load_dotenv()", value: `os.getenv("LANG")` },
  { setUp: "import logging; logging.basicConfig()", value: `logging.getLogger("a").name` },
  { setUp: "import datetime", value: `datetime.date(2025, 6, 1).strftime("%A")` },
  { setUp: "import hashlib, re", value: `re.sub("a", "", hashlib.md5(b"").hexdigest())` },
  { value: `os.environ.setdefault("REGION", "north")` },
];

const unseen: Omit<Effect, "shared">[] = [
  { setUp: "import time", value: "time.time_ns()" },
  { setUp: "from time import perf_counter as tick", value: "tick()" },
  { setUp: "import datetime\nclass Moment(datetime.datetime): ...", value: "Moment.now()" },
  { setUp: "import time", value: "next(iter(time.monotonic, None))" },
  { setUp: "import time", value: `eval("time.time()")` },
  { setUp: "import functools, os", value: "functools.partial(os.urandom, 8)()" },
  { setUp: "import secrets", value: "list(map(secrets.token_hex, [8]))" },
  { setUp: "import random\nclass Dice(random.Random): ...", value: "Dice().random()" },
  {
    setUp: "import collections, random",
    value: "collections.defaultdict(random.Random)[0].getstate()",
  },
  { setUp: "import random; random.seed(7)", value: "random.random()" },
  { setUp: "import operator, uuid", value: `operator.methodcaller("uuid4")(uuid)` },
  {
    setUp:
      "import dataclasses, uuid\n@dataclasses.dataclass\nclass Batch:\n    id: object = dataclasses.field(default_factory=uuid.uuid4)",
    value: "Batch().id",
  },
  {
    setUp:
      "import datetime, pydantic\nclass Event(pydantic.BaseModel):\n    at: object = pydantic.Field(default_factory=datetime.datetime.now)",
    value: "Event().at",
  },
  {
    setUp: "import datetime, jinja2",
    value: `jinja2.Template("{{ clock.now() }}").render(clock=datetime.datetime)`,
  },
  {
    setUp: "import yaml",
    value: `yaml.load("!!python/object/apply:time.time []", Loader=yaml.Loader)`,
  },
  { value: "os.getpid()" },
  { value: `open("/proc/self/stat").read().split()[0]` },
  { value: `open("/dev/urandom", "rb").read(8)` },
  { setUp: "import tempfile", value: `tempfile.mkdtemp(dir="world")` },
  { setUp: "import ctypes", value: "ctypes.CDLL(None).getpid()" },
  { setUp: "import numpy", value: "numpy.random.default_rng().random()" },
  { setUp: "import pandas", value: `pandas.Timestamp("now")` },
  { value: `os.path.getmtime("world/a.txt")`, change: `os.utime("world/a.txt", (n, n))` },
  { setUp: "import subprocess", value: `subprocess.getoutput("cat world/a.txt")`, change: text },
  {
    setUp: "import duckdb",
    value: `duckdb.sql("from 'world/rows.csv'").fetchall()`,
    change: rows,
  },
  {
    setUp: "import sqlite3",
    value: `sqlite3.connect("world/s.db").execute("pragma user_version").fetchall()`,
    change: `import sqlite3; sqlite3.connect("world/s.db").execute(f"pragma user_version = {n + 1}")`,
  },
];

export const effects: Effect[] = [
  ...[...stamped, ...constant].map((effect) => ({ ...effect, shared: true })),
  ...unseen.map((effect) => ({ ...effect, shared: false })),
];

/** Ways to reach an expression. Each gives the body of a function or module that sets `VALUE`. */
export const routes: ((value: string) => string)[] = [
  (value) => `VALUE = ${value}`,
  (value) => `def get():\n    return ${value}\nVALUE = get()`,
  (value) => `VALUE = (lambda: ${value})()`,
  (value) => `[VALUE] = [${value} for _ in "1"]`,
  (value) => `def get(default=${value}): ...\n[VALUE] = get.__defaults__`,
  (value) => `class Holder:\n    value = ${value}\nVALUE = Holder.value`,
  (value) =>
    `class Holder:\n    @property\n    def value(self): return ${value}\nVALUE = Holder().value`,
  (value) => `class Holder:\n    def __neg__(self): return ${value}\nVALUE = -Holder()`,
  (value) => `def values():\n    yield ${value}\n[VALUE] = values()`,
  (value) => `def replace(_): return ${value}\n@replace\ndef VALUE(): ...`,
  (value) => `import functools\n@functools.lru_cache\ndef get(): return ${value}\nVALUE = get()`,
  (value) =>
    `import contextlib\n@contextlib.contextmanager\ndef scope():\n    yield ${value}\nwith scope() as VALUE: ...`,
  (value) => `box = []\nsorted([1], key=lambda _: box.append(${value}))\n[VALUE] = box`,
  (value) => `def get(a: (${value})): ...\nVALUE = get.__annotations__["a"]`,
];
