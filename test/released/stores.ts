/** The stores that released versions wrote, each as one file that holds no path of any machine. */
import { createHash } from "node:crypto";
import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import type { Project } from "../support/project.ts";

interface Packed {
  /** What the release itself printed for each of `readings`. */
  printed: string[];
  databases: Record<
    string,
    { version: number; schema: string[]; rows: Record<string, unknown[][]> }
  >;
  files: Record<string, string>;
}

export const shop = {
  "definitions.py": readFileSync(join(import.meta.dirname, "shop.py"), "utf8"),
};

/** With no `DAGSTER_HOME`, so that the Dagster instance and its stored outputs are part of the store. */
export const options = { env: { DAGSTER_HOME: "" } };

export const readings = [
  ["runs", "--json"],
  ["runs", "show", "--json"],
  ["backfill", "list", "--json"],
  ["sensor", "cursor", "deliveries"],
];

const fileOf = (version: number) => join(import.meta.dirname, `version-${version}.json.gz`);
const hashOf = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 12);

/** The released names of things, spelled out here so that a change to them fails the test. */
function placesOf(it: Project) {
  const folder = join(it.env.DAGLENS_HOME!, "projects", `project-${hashOf(it.root)}`);
  const marks = {
    "@DATA@": folder,
    "@HISTORY@": `history-${hashOf(join(folder, "dagster"))}`,
    "@SCRATCH@": it.scratch,
    "@PYTHON@": it.env.VIRTUAL_ENV!,
  };
  return { folder, marks: Object.entries(marks) };
}

export function pack(it: Project, version: number, printed: string[], others: string[]) {
  const { folder, marks } = placesOf(it);
  const packed: Packed = { printed, databases: {}, files: {} };
  for (const name of globSync(["*.sqlite", "dagster/**/*.db"], { cwd: folder })) {
    const database = new Sqlite(join(folder, name));
    const parts = database
      .prepare("select type, name, sql from sqlite_master where name not like 'sqlite_%'")
      .all() as Record<string, string>[];
    const tables = parts.filter(({ type }) => type === "table").map((table) => table.name!);
    packed.databases[name] = {
      version: database.pragma("user_version", { simple: true }) as number,
      schema: parts.map(({ sql }) => sql!),
      rows: Object.fromEntries(
        tables.map((table) => [
          table,
          database.prepare(`select * from "${table}"`).raw().all() as unknown[][],
        ]),
      ),
    };
    database.close();
  }
  for (const name of globSync(["instance.txt", "dagster/storage/{prices,sales/*}"], {
    cwd: folder,
  })) {
    packed.files[name] = readFileSync(join(folder, name), "latin1");
  }
  let text = JSON.stringify(packed);
  for (const [mark, path] of marks) text = text.replaceAll(path, mark);
  for (const path of others) text = text.replaceAll(path, "/elsewhere");
  writeFileSync(fileOf(version), gzipSync(text));
}

/** Returns what the release printed. */
export function unpack(it: Project, version: number) {
  const { folder, marks } = placesOf(it);
  let text = gunzipSync(readFileSync(fileOf(version))).toString();
  for (const [mark, path] of marks) text = text.replaceAll(mark, path);
  const packed: Packed = JSON.parse(text, (_, value) =>
    value?.type === "Buffer" ? Buffer.from(value.data) : value,
  );
  const place = (name: string) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    return join(folder, name);
  };
  for (const [name, content] of Object.entries(packed.files))
    writeFileSync(place(name), content, "latin1");
  for (const [name, { version, schema, rows }] of Object.entries(packed.databases)) {
    const database = new Sqlite(place(name));
    database.exec(
      `${schema.join(";")}; pragma user_version = ${version}; pragma foreign_keys = off`,
    );
    for (const [table, all] of Object.entries(rows)) {
      for (const row of all)
        database
          .prepare(`insert into "${table}" values (${row.map(() => "?").join()})`)
          .run(...row);
    }
    database.close();
  }
  return packed.printed;
}
