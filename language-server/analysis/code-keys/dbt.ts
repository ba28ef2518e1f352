/** The nodes for a dbt project: each model's SQL, macros, settings and variables, as they are written. */
import { addTo, cachedBy } from "../../../common/collections.ts";
import type { CodePart, CodePartKind } from "../../../common/model/code-key.ts";
import { childPath, isInside, resolvePath } from "../../../common/project/paths.ts";
import { dataOf, listIn, mappingIn, textIn } from "../dbt/data.ts";
import { yamlOf } from "../dbt/files.ts";
import { isSource, type DbtGraph, type DbtNode } from "../dbt/nodes.ts";
import { projectFile, type Package } from "../dbt/packages.ts";
import type { Program } from "../evaluator/program.ts";
import { itemsOf, namedEntries } from "../evaluator/read.ts";
import type { Value } from "../evaluator/values.ts";
import { isMapping, type Data, type Mapping } from "../jinja/engine.ts";
import { blocksOf, tagsOf } from "../jinja/tags.ts";
import { encloses, type Place, type Source } from "../syntax/source.ts";
import { Reach, type Reached } from "./digest.ts";
import { mentionsIn, type Access } from "./mentions.ts";
import type { PythonReach } from "./python-reach.ts";

// dbt calls these itself, so a project's own versions bear on every model.
const builtIn =
  /^(generate_\w+_name|ref|source|config|var|is_incremental|should_full_refresh|create_(schema|table_as|view_as|csv_table|indexes)|load_csv_rows|make_temp_relation|run_hooks|apply_grants|persist_docs|set_query_tag|get_(merge|incremental_\w+|create_\w+|delete_insert_merge|insert_overwrite_merge)_sql|snapshot_\w+)$/;
const projectWide = ["name", "on-run-start", "on-run-end", "quoting", "dispatch", "flags"];
const describes = new Set([
  "description",
  "tests",
  "data_tests",
  "docs",
  "meta",
  "tags",
  "freshness",
  "tables",
]);
const mappedSettings =
  /^(\+|(column_types|contract|grants|meta|docs|partition_by|persist_docs|quoting|labels|(pre|post)[-_]hook)$)/;
const namesTarget = [
  "type",
  "schema",
  "dataset",
  "database",
  "dbname",
  "project",
  "catalog",
  "path",
];

interface Block {
  name: string;
  text: string;
  at: Place;
}

const macrosIn = cachedBy((source: Source): Block[] =>
  ["macro", "materialization", "test"].flatMap((keyword) =>
    blocksOf(source.text, keyword).map(({ name, opening: { start }, closing: { end } }) => ({
      name,
      text: source.text.slice(start, end),
      at: { source, start, end },
    })),
  ),
);

export class DbtReach {
  readonly #python: PythonReach;
  readonly #program: Program;
  readonly #graph: DbtGraph;
  /** By each name that leads to them, which `adapter.dispatch` makes more than one. */
  readonly #macros = new Map<string, Block[]>();
  readonly #variables = new Map<string, Reach>();

  constructor(python: PythonReach, program: Program, graph: DbtGraph) {
    this.#python = python;
    this.#program = program;
    this.#graph = graph;
    for (const source of graph.project?.macroFiles ?? [])
      for (const macro of this.#isInstalled(source.file) ? [] : macrosIn(source))
        for (const name of new Set([macro.name, macro.name.replace(/^[a-z]+__/, "")]))
          addTo(this.#macros, name, macro);
  }

  readonly node = cachedBy((node: DbtNode): Reach => new Reach(() => this.#expand(node)));

  /** Every file that was read, for when the models that are meant are not known. */
  all(): Reach[] {
    return [...this.#graph.nodes.values()].map((node) => this.node(node));
  }

  #expand(node: DbtNode): Reached {
    const { properties, at, describedAt, parents, gap } = node;
    const { project, nodes } = this.#graph;
    const home = project?.packages.find(({ name }) => name === properties.package_name);
    const code = textIn(properties.raw_code) ?? "";
    const isInlined = (parent: DbtNode): boolean =>
      isSource(parent) || parent.properties.config.materialized === "ephemeral";
    const next = (gap ? [...nodes.values()] : parents)
      .filter(isInlined)
      .map((each) => this.node(each));
    const readsOutside = isSource(node) || undefined;
    if (!home || this.#isInstalled(home.folder)) {
      const written = project
        ? []
        : [code, properties.config, properties.relation_name ?? null, properties.checksum ?? null];
      const own = project
        ? this.#packages
        : this.#part(at, properties.name, "sql", JSON.stringify(written));
      const macros = project ? this.#variable(undefined) : this.#storedMacros;
      return {
        next: [own, macros, this.#settings(node, project?.root), this.#shared, ...next],
        readsOutside,
      };
    }
    const file = resolvePath(home.folder, properties.original_file_path);
    const own = /\.ya?ml$/i.test(file) ? [] : [this.#python.other.whole(file)];
    const described = describedAt ? [this.#description(node, describedAt)] : [];
    const settings = [...new Set([home, project?.root])].map((each) => this.#settings(node, each));
    const kinds = [
      properties.config.materialized,
      properties.config.strategy,
      mappingIn(properties.test_metadata).name,
    ];
    const named = kinds
      .flatMap((each) => this.#macros.get(textIn(each) ?? "") ?? [])
      .map((each) => this.#macro(each));
    const files = this.#python.other.accessed(quotedFiles(code));
    return {
      next: [
        ...own,
        ...described,
        ...settings,
        ...named,
        ...this.#usedIn(code),
        ...files,
        this.#shared,
        ...next,
      ],
      readsOutside,
    };
  }

  /** The macros and variables that a template names. */
  #usedIn(template: string): Reach[] {
    const code = tagsOf(template)
      .map(({ text }) => text)
      .join(" ");
    const words = new Set(code.match(/\w+/g));
    const variables = [
      ...code.matchAll(/\bvar\s*(?:\(\s*\\?["']([\w.:-]+)\\?["']\s*[,)])?(?!\w)/g),
    ];
    const isPackage =
      /\b(?!(adapter|exceptions|modules|dbt|api|config|this|target)\.)\w+\.\w+\s*\(/.test(code);
    return [
      ...[...words]
        .flatMap((word) => this.#macros.get(word) ?? [])
        .map((each) => this.#macro(each)),
      ...variables.map(([, name]) => this.#variable(name)),
      ...(isPackage ? [this.#packages, this.#packageVariables] : []),
      ...(/\b(context|graph)\s*[[.]/.test(code) ? [this.#allMacros] : []),
      ...(words.has("env_var") || words.has("run_started_at") ? [outside] : []),
    ];
  }

  #part({ source, start }: Place, name: string, kind: CodePartKind, text: string): Reach {
    const { files, hash, other } = this.#python;
    return new Reach(() => {
      other.read.add(source.file);
      const line = source.positionAt(start).line;
      const part: CodePart = {
        file: files.relative(source.file),
        name,
        kind,
        line,
        hash: hash(text.replace(/\r\n?/g, "\n")),
      };
      return { parts: [part], next: this.#usedIn(text) };
    });
  }

  /** Nothing is said of what is empty. */
  #data(value: Value | undefined, name: string, data: unknown[]): Reach[] {
    const text = JSON.stringify(data);
    return value && /\w/.test(text.replaceAll("null", ""))
      ? [this.#part(value.at, name, "settings", text)]
      : [];
  }

  readonly #macro = cachedBy(({ at, name, text }: Block) => this.#part(at, name, "macro", text));

  readonly #allMacros = new Reach(() => ({
    next: [...this.#macros.values()].flat().map((each) => this.#macro(each)),
  }));

  readonly #storedMacros = new Reach(() => {
    const macros = "macros" in this.#graph ? JSON.stringify(this.#graph.macros) : "";
    return { salt: this.#python.hash(macros) };
  });

  /** Installed packages are not in every checkout, so their list stands for them. */
  readonly #packages = new Reach(() => {
    const folder = this.#graph.project?.root.folder;
    const lists =
      folder === undefined
        ? []
        : ["packages.yml", "dependencies.yml", "package-lock.yml"].map((name) =>
            childPath(folder, name),
          );
    return { next: lists.map((path) => this.#python.other.whole(path)), readsOutside: false };
  });

  /** A variable that the project's own code never names may be there for a package. */
  readonly #packageVariables = new Reach(() => {
    const { project, nodes } = this.#graph;
    const code = [
      ...[...this.#macros.values()].flat().map(({ text }) => text),
      ...[...nodes.values()].map(({ properties }) => textIn(properties.raw_code) ?? ""),
    ];
    const named = new Set(code.flatMap((text) => text.match(/[\w.:-]+/g) ?? []));
    const names = Object.keys(mappingIn(this.#projectFile(project?.root).data.vars));
    const others = names.filter((name) => !named.has(name) && name !== project?.root.name);
    return { next: others.map((name) => this.#variable(name)) };
  });

  #isInstalled(path: string): boolean {
    const root = this.#graph.project?.root;
    return (
      !!root &&
      isInside(
        resolvePath(root.folder, textIn(root.settings["packages-install-path"]) ?? "dbt_packages"),
        path,
      )
    );
  }

  #document(path: string): Value | undefined {
    const source = this.#program.sourceFiles.source(path);
    return source && yamlOf(source, this.#program);
  }

  #projectFile(home: Package | undefined): { document: Value | undefined; data: Mapping } {
    const document = home && this.#document(childPath(home.folder, projectFile));
    return { document, data: document ? plainData(document) : {} };
  }

  readonly #shared = new Reach(() => {
    const { project, broken } = this.#graph;
    const { document, data } = this.#projectFile(project?.root);
    const overrides = [...this.#macros].filter(
      ([name, macros]) =>
        builtIn.test(name) ||
        (name.includes("__") &&
          !this.#macros
            .get(name.replace(/^[a-z]+__/, ""))
            ?.some((each) => !macros.includes(each) && !each.name.includes("__"))),
    );
    const profiles = project && this.#document(childPath(project.root.folder, "profiles.yml"));
    const profile = mappingIn(profiles && plainData(profiles)[textIn(data.profile) ?? ""]);
    // The rest of a profile is secrets, and ways to connect.
    const targets = Object.values(mappingIn(profile.outputs)).map((output) =>
      namesTarget.flatMap((name) => mappingIn(output)[name] ?? []),
    );
    return {
      next: [
        ...this.#data(
          document,
          "the project's settings",
          projectWide.map((name) => data[name] ?? null),
        ),
        ...this.#data(profiles, "the target", [...listIn(profile.target), ...targets]),
        ...overrides.flatMap(([, macros]) => macros).map((each) => this.#macro(each)),
        ...broken.map(({ source }) => this.#python.other.whole(source.file)),
      ],
      readsOutside: false,
    };
  });

  /** With no name, it may be any. */
  #variable(name: string | undefined): Reach {
    const node =
      this.#variables.get(name ?? "") ??
      new Reach(() => ({
        next: (this.#graph.project?.packages ?? []).flatMap((home) => {
          if (this.#isInstalled(home.folder)) return [];
          const { document, data } = this.#projectFile(home);
          const all = mappingIn(data.vars);
          const values =
            name === undefined
              ? [all]
              : [all, ...Object.values(all)].flatMap((each) => [mappingIn(each)[name] ?? []]);
          return this.#data(
            document,
            name === undefined ? "vars" : `the variable ${name}`,
            values.filter((each) => /\w/.test(JSON.stringify(each))),
          );
        }),
      }));
    this.#variables.set(name ?? "", node);
    return node;
  }

  /** What `dbt_project.yml` sets for each folder on the way to the node. */
  #settings(
    { properties: { fqn, resource_type: type } }: DbtNode,
    home: Package | undefined,
  ): Reach {
    const { document, data } = this.#projectFile(home);
    const next: Reach[] = [];
    let level = type === "test" ? (data.data_tests ?? data.tests) : data[`${type}s`];
    for (let depth = 0; isMapping(level); level = level[fqn[depth++] ?? ""])
      next.push(...this.#level(level, document, [`${type}s`, ...fqn.slice(0, depth)].join(".")));
    return new Reach(() => ({ next }));
  }

  readonly #level = cachedBy((level: Mapping, document: Value | undefined, name: string) =>
    this.#data(
      document,
      name,
      Object.entries(level).filter(([key, value]) => mappedSettings.test(key) || !isMapping(value)),
    ),
  );

  /** Its entry in a schema file, and for a table that of its source. */
  #description({ properties }: DbtNode, at: Place): Reach {
    const entries: Value[] = [];
    for (let value = this.#document(at.source.file); value?.kind === "dict";) {
      value = namedEntries(value)
        .filter(({ name }) => name !== "columns" && name !== "versions")
        .flatMap((each) => (encloses(each.value.at, at) ? itemsOf(each.value) : []))
        .find((item) => encloses(item.at, at));
      if (value) entries.push(value);
    }
    const storesDocs = Object.keys(mappingIn(properties.config.persist_docs)).length > 0;
    const data = entries.map((entry) =>
      storesDocs ? dataOf(entry) : withoutDescriptions(dataOf(entry)),
    );
    const whole = entries.length === 0 ? [this.#python.other.whole(at.source.file)] : [];
    return new Reach(() => ({
      next: [...whole, ...this.#data(entries.at(-1), properties.name, data)],
    }));
  }
}

const outside = new Reach(() => ({ readsOutside: true }));

const plainData = cachedBy((document: Value): Mapping => mappingIn(dataOf(document)));

/** What is left decides what is built. An entry with only a name says nothing. */
function withoutDescriptions(data: Data): Data {
  if (Array.isArray(data)) return data.map(withoutDescriptions).filter((each) => each !== null);
  if (!isMapping(data)) return data;
  const entries = Object.entries(data)
    .filter(
      ([key, value]) =>
        !describes.has(key) ||
        (key === "meta" && Object.keys(mappingIn(value)).some((name) => name !== "dagster")),
    )
    .map(([key, value]): [string, Data] => [
      key,
      key === "columns" ? withoutDescriptions(value ?? null) : (value ?? null),
    ])
    .filter(([, value]) => !Array.isArray(value) || value.length > 0);
  return entries.every(([key]) => key === "name") ? null : Object.fromEntries(entries);
}

/** DuckDB reads files that a model names. */
const quotedFiles = (code: string): Access[] => mentionsIn(`${code}\n`);
