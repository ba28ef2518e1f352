/** The environment variables that a dbt manifest depends on. */
import { hash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { namesRead, variablesIn } from "../dbt/jinja.ts";
import { hadProjectValues, hadUsualFlags, hadValues } from "../dbt/parse-record.ts";
import { namesByVariable } from "../dbt/profiles.ts";
import type { Importer } from "../python/roles.ts";

const dbtsOwnVariables = ["DBT_PROFILE", "DBT_TARGET"];

export class DbtVariables {
  private readonly worker: Importer;
  private readonly manifest: string;
  private readonly texts: Map<string, string>;
  private readonly shaping: Set<string>;
  private readonly printed: Set<string>;

  constructor(worker: Importer, manifest: string, files: string[]) {
    this.worker = worker;
    this.manifest = manifest;
    const templates = files.filter((file) => !/\.csv$/i.test(file));
    this.texts = new Map(templates.map((file) => [file, textOf(file)]));
    const read = [...this.texts].map(([file, text]) => variablesIn(file, text));
    this.shaping = new Set([...dbtsOwnVariables, ...read.flatMap(({ shaping }) => shaping)]);
    this.printed = new Set(read.flatMap(({ printed }) => printed));
  }

  /** To be asked after the parse, since only dbt can tell the names that are computed. */
  async stamp(): Promise<{ names: string[]; digest: string }> {
    const { worker, manifest, shaping } = this;
    const isComputed = [...shaping].some((name) => name.includes("*"));
    const record = isComputed ? await worker.call("recordOfParse", { manifest }) : undefined;
    const written = [...shaping].filter((name) => /[^*]/.test(name));
    const names = [...new Set([...written, ...this.shapingAmong(record?.variables)])];
    return { names, digest: await digestOf(worker, names) };
  }

  /** Whether the dbt that wrote the manifest saw what a parse from here would see. */
  async wereTheSame(version: string): Promise<boolean> {
    const { worker, manifest } = this;
    const record = await worker.call("recordOfParse", { manifest });
    const textsOf = (name: string): string[] =>
      [...this.texts].flatMap(([file, text]) => (basename(file) === name ? text : []));
    // dbt notes nothing of a profile that could be compared.
    const texts = [...this.texts.values()];
    if (textsOf("profiles.yml").some((profiles) => namesByVariable(profiles, texts))) return false;
    const ofProject = textsOf("dbt_project.yml").flatMap(namesRead);
    const ofNodes = this.shapingAmong(record.variables);
    const patterns = [...dbtsOwnVariables, ...ofProject, ...ofNodes];
    const values = await worker.call("valuesOfVariables", { patterns });
    return (
      hadUsualFlags(record, version, values) &&
      hadValues(record, ofNodes, values) &&
      hadProjectValues(record, ofProject, values)
    );
  }

  private shapingAmong(read: Record<string, string> = {}): string[] {
    return Object.keys(read).filter((name) => this.shaping.has(name) || !this.printed.has(name));
  }
}

export async function digestOf(worker: Importer, patterns: string[]): Promise<string> {
  return hash("sha256", JSON.stringify(await worker.call("valuesOfVariables", { patterns })));
}

function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}
