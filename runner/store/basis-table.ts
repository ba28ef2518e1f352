/** What materializations were built from. A basis never changes, and equal ones are stored once. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { CodeKey, type CodePart } from "../../common/model/code-key.ts";
import type { Database } from "./database.ts";

export type BuiltCode =
  | { state: "known"; hash: string }
  /** The analyser has not answered yet. The code is that of the files as they were at `since`. */
  | { state: "awaited"; since: number; token: string }
  /** This file changed before the key of the code that ran could be had. */
  | { state: "doubted"; file?: string }
  /** From a store that kept the function's text. */
  | { state: "inherited"; file: string; text: string };

export interface BuiltConfig {
  /** Of the run config that concerns the asset. Absent if none does. */
  hash?: string;
  /** The resources that count. Absent if all do. */
  resources?: string[];
  /** For each config file or glob of the run, the hash of what it said of the asset. */
  files?: [pattern: string, hash: string][];
}

export interface Basis {
  code: BuiltCode;
  /** The op or graph that built it. */
  op?: string;
  config?: BuiltConfig;
  /** Absent if they are not known. */
  inputs?: AssetKey[];
  /** The inputs whose values it was given. An equal digest of any other does not vouch for it. */
  loads?: AssetKey[];
}

export class BasisTable {
  private readonly database: Database;
  private readonly bases = new Map<number, Basis | undefined>();
  private readonly keys = new Map<string, CodeKey>();

  constructor(database: Database) {
    this.database = database;
  }

  add(basis: Basis): number {
    const json = JSON.stringify(basis);
    const isOpen = basis.code.state === "awaited" || basis.code.state === "inherited";
    this.database.run("insert or ignore into bases (open, json) values (?, ?)", +isOpen, json);
    return this.idOf("bases", json);
  }

  find(id: number): Basis | undefined {
    if (!this.bases.has(id)) {
      const sql = "select json from bases where id = ?";
      this.bases.set(id, this.database.documents<Basis>(sql, id)[0]);
    }
    return this.bases.get(id);
  }

  hasConfigFiles(): boolean {
    return (
      this.database.all("select 1 from bases where json -> '$.config.files' is not null limit 1")
        .length > 0
    );
  }

  remove(id: number): void {
    this.bases.delete(id);
    this.database.run("delete from bases where id = ?", id);
  }

  /** Stores only what no earlier key has reached. */
  addKey(key: CodeKey): BuiltCode {
    const pending = [key];
    for (const { hash, own, shared } of pending) {
      // A key that adds nothing to another has its hash, and must not take its place.
      const same = shared.find((inner) => inner.hash === hash);
      if (same) pending.push(same);
      if (same || this.database.all("select 1 from code_keys where hash = ?", hash).length > 0)
        continue;
      const lists = [own.map((part) => this.addPart(part)), shared.map((inner) => inner.hash)];
      const row = lists.map((list) => JSON.stringify(list));
      this.database.run("insert into code_keys values (?, ?, ?)", hash, ...row);
      for (const inner of shared) pending.push(inner);
    }
    return { state: "known", hash: key.hash };
  }

  /** Good for comparing parts. Their lines, and whether it reads the outside world, are not kept. */
  key(hash: string): CodeKey {
    const pending: [CodeKey[], string[]][] = [];
    const shell = (wanted: string): CodeKey => {
      const known = this.keys.get(wanted);
      if (known) return known;
      const own = this.database.documents<CodePart>(
        `select code_parts.json from code_keys, json_each(own) each
         join code_parts on code_parts.id = each.value where hash = ?`,
        wanted,
      );
      const sql = "select shared json from code_keys where hash = ?";
      const shared: CodeKey[] = [];
      pending.push([shared, this.database.documents<string[]>(sql, wanted)[0] ?? []]);
      const key = new CodeKey(wanted, false, own, shared);
      this.keys.set(wanted, key);
      return key;
    };
    const top = shell(hash);
    // A chain of helpers may be longer than the call stack.
    for (const [shared, hashes] of pending) for (const inner of hashes) shared.push(shell(inner));
    return top;
  }

  forgetUnused(): void {
    this.bases.clear();
    this.keys.clear();
    this.database.run("delete from bases where not exists (select 1 from builds where basis = id)");
    this.database.run(
      `with recursive used (hash) as (
         select json ->> '$.code.hash' from bases where json ->> '$.code.state' = 'known'
         union select value from used join code_keys using (hash), json_each(shared))
       delete from code_keys where hash not in used`,
    );
    this.database.run(
      "delete from code_parts where id not in (select value from code_keys, json_each(own))",
    );
  }

  private addPart({ file, name, kind, hash }: CodePart): number {
    const json = JSON.stringify({ file, name, kind, line: 0, hash });
    this.database.run("insert or ignore into code_parts (json) values (?)", json);
    return this.idOf("code_parts", json);
  }

  private idOf(table: string, json: string): number {
    const sql = `select id from ${table} where json = ?`;
    return this.database.all<{ id: number }>(sql, json)[0]?.id ?? 0;
  }
}
