/** What a project's YAML files say of its models, seeds, snapshots and sources. */
import { entryOf, itemsOf } from "../evaluator/read.ts";
import type { Value } from "../evaluator/values.ts";
import { isTemplate, unread, type Data, type Mapping } from "../jinja/engine.ts";
import type { Place } from "../syntax/source.ts";
import { dataOf, mappingIn, textIn, textsIn } from "./data.ts";
import type { FoundFile } from "./files.ts";
import { pythonText } from "./python-text.ts";
import { testListOf, testsOf, type GenericTest } from "./generic-tests.ts";

/** One model, version of a model, seed, snapshot, singular test or table. */
export interface Description {
  type: "model" | "seed" | "snapshot" | "source" | "test";
  name: string;
  at: Place;
  file: FoundFile;
  config: Mapping;
  /** Further properties, as the manifest has them. */
  more: Mapping;
  tests: GenericTest[];
  source?: string;
  version?: { label: string; isLatest: boolean; definedIn: string | undefined };
  /** What a snapshot with no file of its own copies. */
  relation?: Value;
}

export interface SchemaFile {
  descriptions: Description[];
  groups: Mapping[];
}

type Field = (entry: Value | undefined, name: string) => Data;

export function readSchemaFile(
  document: Value,
  file: FoundFile,
  render: (text: string) => Data,
): SchemaFile {
  const field: Field = (entry, name) => dataOf(entryOf(entry, name), render);
  const entries = (section: string): Value[] => itemsOf(entryOf(document, section));
  const built = (["model", "seed", "snapshot", "test"] as const).flatMap((type) =>
    entries(type === "test" ? "data_tests" : `${type}s`).flatMap((entry) =>
      describeBuilt(type, entry, file, field),
    ),
  );
  return {
    descriptions: [...built, ...entries("sources").flatMap((each) => tablesOf(each, file, field))],
    groups: entries("groups").map((group) => mappingIn(dataOf(group, render))),
  };
}

const columnsOf = (entry: Value): Value[] => itemsOf(entryOf(entry, "columns"));

function descriptionOf(entry: Value): string {
  const text = textIn(dataOf(entryOf(entry, "description"))) ?? "";
  return isTemplate(text) ? unread : text;
}

function describeBuilt(
  type: Description["type"],
  entry: Value,
  file: FoundFile,
  field: Field,
): Description[] {
  const name = textIn(field(entry, "name"));
  const at = entryOf(entry, "name")?.at;
  if (name === undefined || !at) return [];
  // These may stand beside `config`, as they had to before it was there.
  const [meta, group] = ["meta", "group"].map((key) => field(entry, key) ?? undefined);
  const base = {
    type,
    name,
    at,
    file,
    config: { meta, group, ...mappingIn(field(entry, "config")) },
    more: { description: descriptionOf(entry) },
  };
  const versions = itemsOf(entryOf(entry, "versions"));
  if (versions.length === 0) {
    const tests = testsOf(testListOf(entry), columnsOf(entry));
    return [{ ...base, tests, relation: entryOf(entry, "relation") }];
  }

  const labelOf = (owner: Value, key: string): string | undefined => {
    const written = entryOf(owner, key);
    return written?.kind === "float" ? pythonText(written) : textIn(field(owner, key));
  };
  const labels = versions.map((each) => labelOf(each, "v") ?? "");
  const latest =
    labelOf(entry, "latest_version") ??
    labels.toSorted((a, b) => a.localeCompare(b, "en", { numeric: true })).at(-1);
  return versions.map((version, index): Description => {
    const label = labels[index] ?? "";
    return {
      ...base,
      config: { ...base.config, ...mappingIn(field(version, "config")) },
      more: { ...base.more, version: /^\d+\.0$/.test(label) ? label : field(version, "v") },
      tests: testsOf(testListOf(version) ?? testListOf(entry), columnsOfVersion(entry, version)),
      version: {
        label,
        isLatest: label === latest,
        definedIn: textIn(field(version, "defined_in")),
      },
    };
  });
}

function columnsOfVersion(model: Value, version: Value): Value[] {
  const filter = columnsOf(version).find((column) => entryOf(column, "include"));
  const [included, excluded] = ["include", "exclude"].map((name) =>
    textsIn(dataOf(entryOf(filter, name))),
  );
  const inherited = columnsOf(model).filter((column) => {
    const name = textIn(dataOf(entryOf(column, "name"))) ?? "";
    const isIncluded = !filter || included?.some((each) => ["all", "*", name].includes(each));
    return isIncluded && !excluded?.includes(name);
  });
  return [...inherited, ...columnsOf(version).filter((column) => column !== filter)];
}

function tablesOf(source: Value, file: FoundFile, field: Field): Description[] {
  const sourceName = textIn(field(source, "name"));
  const metaOf = (entry: Value): Mapping => ({
    ...mappingIn(field(entry, "meta")),
    ...mappingIn(mappingIn(field(entry, "config")).meta),
  });
  return itemsOf(entryOf(source, "tables")).flatMap((table) => {
    const name = textIn(field(table, "name"));
    const at = entryOf(table, "name")?.at;
    if (sourceName === undefined || name === undefined || !at) return [];
    const configs = [source, table].map((each) => mappingIn(field(each, "config")));
    const tags = [source, table].flatMap((each) => textsIn(field(each, "tags")));
    return {
      type: "source",
      name,
      at,
      file,
      source: sourceName,
      config: {
        ...configs[0],
        ...configs[1],
        meta: { ...metaOf(source), ...metaOf(table) },
        tags: [...tags, ...configs.flatMap((each) => textsIn(each.tags))].sort(),
      },
      more: {
        description: descriptionOf(table),
        source_name: sourceName,
        source_meta: metaOf(source),
        schema: field(source, "schema") ?? sourceName,
        database: field(source, "database") ?? undefined,
        identifier: field(table, "identifier") ?? name,
        loader: field(source, "loader") ?? "",
      },
      tests: testsOf(testListOf(table), columnsOf(table)),
    };
  });
}
