/** The nodes of one package, each by itself: what they refer to is not yet looked up. */
import { cachedBy, groupBy } from "../../../common/collections.ts";
import { stringOf } from "../evaluator/read.ts";
import type { Value } from "../evaluator/values.ts";
import { isTemplate, unread, type Data, type Mapping } from "../jinja/engine.ts";
import { blocksOf } from "../jinja/tags.ts";
import { withoutSuffix } from "../python/paths.ts";
import { Source, textOf, type Place } from "../syntax/source.ts";
import { readSql, type CodeReading, type Owner } from "./code.ts";
import { configOf } from "./config.ts";
import { listIn, mappingIn, textIn, textsIn } from "./data.ts";
import { startOf, wholeOf, type FoundFile, type ProjectFiles } from "./files.ts";
import { testName, type GenericTest } from "./generic-tests.ts";
import type { Properties, Reference } from "./nodes.ts";
import type { Package } from "./packages.ts";
import { pathsOf, type Project } from "./project.ts";
import { readPython } from "./python-models.ts";
import { addRelationNames } from "./relations.ts";
import { Rendering } from "./rendering.ts";
import { readSchemaFile, type Description, type SchemaFile } from "./schema-files.ts";

export interface Draft {
  properties: Properties;
  at: Place;
  describedAt?: Place;
  references: Reference[];
  gap?: string;
  isLatestVersion?: boolean;
  /** What a generic test is listed under. */
  subject?: Draft;
}

/** A node's code, before any schema file has had its say. */
interface Coded {
  type: string;
  name: string;
  file: FoundFile;
  /** Between the package and the name. */
  folders: string[];
  at: Place;
  code?: Place;
  reading: CodeReading;
}

const noCode: CodeReading = { references: [], configs: [] };

/** It keeps what it makes of each file, so an edit of one model costs one rendering. */
export class PackageReader {
  readonly #project: Project;
  readonly #home: Package;
  readonly #hooks = new Map<string, CodeReading>();

  constructor(project: Project, home: Package) {
    this.#project = project;
    this.#home = home;
  }

  read(files: ProjectFiles): { drafts: Draft[]; groups: Mapping[] } {
    const { folder } = this.#home;
    const found = ["model", "seed", "snapshot", "test", "macro", "analysis"].map((type) => ({
      type,
      below: files.below(folder, pathsOf(this.#home, type)),
    }));
    const documents = found
      .flatMap(({ below }) => below.filter(({ path }) => /\.ya?ml$/i.test(path)))
      .flatMap((file) => {
        const document = files.yaml(file.path);
        return document ? { document, file } : [];
      });
    const schemas = documents.map(({ document, file }) => this.#schemaOf(document, file));
    const descriptions = schemas.flatMap((each) => each.descriptions);
    const byFile = groupBy(descriptions, fileKeyOf);
    const coded = [
      ...found.flatMap(({ type, below }) =>
        below.flatMap((each) => this.#codeIn(files, type, each)),
      ),
      ...descriptions.flatMap((each) => this.#declaredBy(each) ?? []),
    ];
    const drafts = coded.flatMap((each) => {
      const { type, name, at } = each;
      const candidates = byFile.get(`${type} ${name}`);
      const description =
        type === "source"
          ? candidates?.find((other) => other.at === at)
          : (candidates?.[0] ?? latestVersionOf(name, type, descriptions));
      return description ? this.#described(description, each) : this.#plain(each);
    });
    return {
      drafts,
      groups: schemas.flatMap(({ groups }) => groups),
    };
  }

  readonly #schemaOf = cachedBy((document: Value, file: FoundFile): SchemaFile =>
    readSchemaFile(document, file, (text) => this.#render(text)),
  );

  #render(text: string): Data {
    return new Rendering(this.#project.setting).valueOf(text, this.#home.name);
  }

  #codeIn(files: ProjectFiles, type: string, file: FoundFile): Coded[] {
    const { path, parts } = file;
    if (type === "seed") {
      // A seed's rows may be many, and say nothing of the graph.
      const at = startOf(new Source(path, ""));
      return /\.csv$/i.test(path) ? [{ ...namedAfter(type, file), at, reading: noCode }] : [];
    }
    const isCode = /\.sql$/i.test(path) || (type === "model" && /\.py$/i.test(path));
    const isNoNode =
      /^(macro|analysis)$/.test(type) ||
      (type === "test" && /^(generic|fixtures)$/.test(parts[0] ?? ""));
    const source = isCode && !isNoNode ? files.source(path) : undefined;
    return source ? this.#codeOf(source, type, file, files) : [];
  }

  readonly #codeOf = cachedBy(
    (source: Source, type: string, file: FoundFile, files: ProjectFiles): Coded[] => {
      const { setting } = this.#project;
      const named = namedAfter(type, file);
      const owner = (name: string): Owner => ({ name, package: this.#home.name });
      if (type === "snapshot")
        return blocksOf(source.text, "snapshot").map(({ name, nameStart, opening, closing }) => {
          const code = { source, start: opening.end, end: closing.start };
          const at = { source, start: nameStart, end: nameStart + name.length };
          const reading = readSql(setting, owner(name), code);
          return { ...named, name, folders: [...named.folders, named.name], at, code, reading };
        });
      const code = wholeOf(source);
      // dbt finds a file that ends in `.PY`, but then takes it for SQL.
      const syntax = file.path.endsWith(".py") ? files.python(file.path) : undefined;
      const reading = syntax ? readPython(syntax) : readSql(setting, owner(named.name), code);
      return [{ ...named, at: startOf(source), code, reading }];
    },
  );

  /** The nodes that have no file but the schema file. */
  readonly #declaredBy = cachedBy((description: Description): Coded | undefined => {
    const { type, name, file, at, source, relation } = description;
    const folders = file.parts.slice(0, -1);
    if (source !== undefined)
      return { type, name, file, at, folders: [...folders, source], reading: noCode };
    if (type !== "snapshot" || !relation) return undefined;
    const reading = this.#readText(name, relation.at, `{{ ${stringOf(relation) ?? ""} }}`);
    return { type, name, file, at, folders, reading };
  });

  #readText(name: string, at: Place, text: string): CodeReading {
    return readSql(this.#project.setting, { name, package: this.#home.name }, at, text);
  }

  readonly #plain = cachedBy((coded: Coded) => [this.#draft(coded)]);

  readonly #byDescription = cachedBy<Description, [], WeakMap<Coded, Draft[]>>(() => new WeakMap());

  #described(description: Description, coded: Coded): Draft[] {
    const kept = this.#byDescription(description);
    const known = kept.get(coded);
    if (known) return known;
    const draft = this.#draft(coded, description);
    const drafts = [
      draft,
      ...description.tests.map((test) => this.#test(test, description, draft)),
    ];
    kept.set(coded, drafts);
    return drafts;
  }

  #draft(coded: Coded, description?: Description): Draft {
    const { type, file, at, code, reading } = coded;
    const { name = coded.name, version, source } = description ?? {};
    const home = this.#home;
    const suffix = version ? [`v${version.label}`] : [];
    const fqn = [home.name, ...coded.folders, name, ...suffix];
    const layers = [description?.config ?? {}, ...reading.configs];
    const { config, asked } = configOf(this.#project.root, home, type, fqn, layers);
    const hooks = [config["pre-hook"], config["post-hook"]]
      .flatMap(listIn)
      .map((hook) => this.#hook(textIn(hook) ?? textIn(mappingIn(hook).sql) ?? "", at));
    const properties: Properties = {
      unique_id: [type, home.name, ...(source ? [source] : []), name, ...suffix].join("."),
      resource_type: type,
      name,
      package_name: home.name,
      fqn,
      path: type === "source" ? file.relative : file.parts.join("/"),
      original_file_path: file.relative,
      config,
      tags: [...new Set(textsIn(config.tags))],
      meta: config.meta,
      description: "",
      ...(type !== "source" && { group: config.group, raw_code: code ? textOf(code).trim() : "" }),
      ...(type === "model" && {
        version: null,
        language: file.path.endsWith(".py") ? "python" : "sql",
      }),
      ...description?.more,
    };
    addRelationNames(this.#project, properties, asked);
    return {
      properties,
      at,
      describedAt: description?.at,
      references: [reading, ...hooks].flatMap(({ references }) => references),
      gap: [reading, ...hooks].find(({ gap }) => gap)?.gap,
      isLatestVersion: version?.isLatest,
    };
  }

  /** One hook of `dbt_project.yml` is often that of every model. */
  #hook(text: string, { source }: Place): CodeReading {
    const reading = this.#hooks.get(text) ?? this.#readText(unread, startOf(source), text);
    this.#hooks.set(text, reading);
    return reading;
  }

  #test(test: GenericTest, { file, source, name, version }: Description, subject: Draft): Draft {
    const subjectName = [source, name, version && `v${version.label}`].filter(Boolean).join("_");
    const label = testName(test, { name: subjectName, isSource: !!source }) ?? unread;
    const config = Object.fromEntries(
      Object.entries(test.config).map(([key, value]) => [
        key,
        typeof value === "string" && isTemplate(value) ? this.#render(value) : value,
      ]),
    );
    const reading = { ...this.#readText(label, test.whole, test.code), configs: [config] };
    const folders = file.parts.slice(0, -1);
    const draft = this.#draft({ type: "test", name: label, file, folders, at: test.at, reading });
    const [macro, namespace = null] = test.macro.split(".").reverse();
    Object.assign(draft.properties, {
      // dbt adds a hash, since two tests may have one name.
      unique_id: `${draft.properties.unique_id}.${subjectName}.${test.at.start}`,
      description: test.description ?? "",
      column_name: test.column ?? null,
      attached_node: source ? null : subject.properties.unique_id,
      test_metadata: { name: macro, namespace, kwargs: test.args },
    });
    return { ...draft, subject };
  }
}

function namedAfter(
  type: string,
  file: FoundFile,
): Pick<Coded, "type" | "name" | "file" | "folders"> {
  return {
    type,
    name: withoutSuffix(file.parts.at(-1) ?? ""),
    file,
    folders: file.parts.slice(0, -1),
  };
}

function fileKeyOf({ type, name, version }: Description): string {
  return `${type} ${version ? (version.definedIn ?? `${name}_v${version.label}`) : name}`;
}

/** The latest version of a model may be in a file with no version in its name. */
function latestVersionOf(name: string, type: string, all: Description[]): Description | undefined {
  return type === "model" ? latestVersions(all).get(name)?.[0] : undefined;
}

const latestVersions = cachedBy((all: Description[]) =>
  groupBy(
    all.filter(({ version }) => version?.isLatest),
    ({ name }) => name,
  ),
);
