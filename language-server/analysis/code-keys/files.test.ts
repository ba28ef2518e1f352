/** Files that are hidden, that git ignores, or that a run writes. */
import { describe, expect, test } from "vitest";
import { assetKey } from "../../../common/model/asset-key.ts";
import { keysOf, type Files } from "../../testing/code-keys.ts";

/** The files in the key of an asset with this body, and whether it is said to read the outside. */
async function reach(body: string, files: Files): Promise<string> {
  const { assets } = await keysOf({
    "defs.py": `import os, glob, duckdb, numpy, yaml, pandas as pd\nfrom pathlib import Path
HERE = Path(__file__).parent\n@dg.asset\ndef a(context):\n    ${body}`,
    ...files,
  });
  const { parts, readsOutside } = assets.get(assetKey(["a"]))!;
  const names = new Set(parts.map(({ file }) => file).filter((file) => file !== "defs.py"));
  return [...[...names].sort(), ...(readsOutside ? ["outside"] : [])].join(" ");
}

function check(files: Files, cases: Record<string, string>): void {
  test.each(Object.entries(cases))("%s", async (body, expected) =>
    expect(await reach(body, files)).toBe(expected),
  );
}

describe("hidden files", () =>
  check(
    {
      ".config.yaml": "max_tokens: 5",
      ".queries/x.sql": "from '.data/n.csv'",
      ".queries/y.sql": "",
      ".data/n.csv": "",
      "pkg/m.py": "",
      "pkg/.rates.toml": "",
      ".tools/fit.py": "N = 1",
    },
    {
      'open(".config.yaml")': ".config.yaml",
      '(HERE / ".queries" / "y.sql").read_text()': ".queries/y.sql",
      'open(f".queries/{context.run_id}.sql")': ".data/n.csv .queries/x.sql .queries/y.sql",
      '[open(p) for p in Path(".queries").glob("y*")]': ".queries/y.sql",
      'open(context.run_id + "/.rates.toml")': "pkg/.rates.toml",
      'context.load(".rates.toml")': "pkg/.rates.toml",
      'context.run(["python", ".tools/fit.py"])': ".tools/fit.py",
      'open(".missing.yaml")': "outside",
    },
  ));

describe("holders of secrets", () =>
  check(
    {
      ".gitignore": ".local.yaml\nconf/\n",
      ".env": "A=1",
      ".env.json": "{}",
      "prod.env": "A=1",
      ".netrc": "",
      ".dlt/secrets.toml": "",
      ".local.yaml": "",
      ".db.yaml": "password: x",
      ".url.toml": 'url = "postgres://me:x@host/db"',
      "conf/a.json": "{}",
    },
    Object.fromEntries(
      [
        ...[".env", ".env.json", "prod.env", ".netrc", ".dlt/secrets.toml", ".local.yaml"],
        ...[".db.yaml", ".url.toml", "conf/a.json", "conf/*.json"],
      ].map((file) => [`open("${file}")`, "outside"]),
    ),
  ));

describe("ignored data", () =>
  check(
    {
      ".gitignore": "data/raw/\nmixed/big*\n",
      "data/raw/a.csv": "",
      "data/raw/deep/b.csv": "",
      "data/raw/x.bin": "",
      "drop/.gitignore": "*\n",
      "drop/c.parquet": "",
      "mixed/small.json": "",
      "mixed/big.json": "",
    },
    {
      '[pd.read_csv(p) for p in glob.glob("data/raw/*.csv")]': "data/raw/a.csv",
      '[pd.read_csv(p) for p in Path("data").rglob("*.csv")]': "data/raw/a.csv data/raw/deep/b.csv",
      "duckdb.sql(\"from 'data/raw/*.csv'\")": "data/raw/a.csv",
      'pd.read_parquet("drop")': "drop/c.parquet",
      'pd.read_csv(f"data/raw/{context.partition_key}.csv")': "outside",
      '[open(p) for p in glob.glob("mixed/*.json")]': "mixed/small.json outside",
      'numpy.fromfile("data/raw/x.bin")': "outside",
      'open(f"data/raw/{context.run_id}.csv", "w"), glob.glob("data/raw/*.csv")': "outside",
    },
  ));

test("of very much ignored data only the first is taken", async () => {
  const names = Array.from({ length: 1_001 }, (_, n) => [`raw/${1_000 + n}.csv`, ""]);
  const files = { ".gitignore": "raw", ...Object.fromEntries(names) };
  expect(await reach('glob.glob("raw/*.csv")', files)).toMatch(/ raw\/1999.csv outside$/);
});

test("a tree of very many ignored folders is not searched", async () => {
  const names = Array.from({ length: 201 }, (_, n) => [`lake/${n}/part.csv`, ""]);
  const files = { ".gitignore": "lake/*/", "lake/top.csv": "", ...Object.fromEntries(names) };
  expect(await reach('glob.glob("lake/**/*.csv")', files)).toBe("lake/top.csv outside");
});

describe("files that a run writes", () =>
  check(
    { ".gitignore": "cache", "rates.csv": "", "other.csv": "", "cache/rates.csv": "" },
    {
      'pd.read_csv("rates.csv").to_csv("rates.csv")': "outside",
      'pd.DataFrame().to_csv("rates.csv")': "",
      'if not Path("rates.csv").exists(): pd.DataFrame().to_csv("rates.csv")': "rates.csv",
      'if not os.path.isfile("rates.csv"): open("rates.csv", "w")': "rates.csv",
      'open("rates.csv", "x"), open("rates.csv")': "rates.csv",
      'Path("rates.csv").touch(), open("rates.csv")': "rates.csv",
      'if not os.path.exists("other.csv"): open("rates.csv", "w"), open("rates.csv")':
        "other.csv outside",
      'if not os.path.exists("cache/rates.csv"): open("cache/rates.csv", "w")': "outside",
    },
  ));
