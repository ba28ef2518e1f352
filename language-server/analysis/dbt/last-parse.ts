/** What of dbt's last manifest still holds, now that the project may have been edited. */
import { addTo, cachedBy } from "../../../common/collections.ts";
import { childPath, parentPath } from "../../../common/project/paths.ts";
import type { Data } from "../jinja/engine.ts";
import { tagsOf } from "../jinja/tags.ts";
import type { Source } from "../syntax/source.ts";
import { mappingIn, textIn, textsIn } from "./data.ts";
import type { ProjectFiles } from "./files.ts";
import type { Macro } from "./macros.ts";
import type { DbtNode } from "./nodes.ts";
import { projectFile } from "./packages.ts";
import type { Project } from "./project.ts";
import { storedGraph, type StoredGraph } from "./stored.ts";

const namingMacros = ["database", "schema", "alias"].map((part) => `generate_${part}_name`);

export const savedStateOf = (manifest: string): string =>
  childPath(parentPath(manifest), "partial_parse.msgpack");

export class LastParse {
  readonly #project: Project;
  readonly #files: ProjectFiles;
  readonly #manifest: string;
  readonly #sha256: (text: string) => string;
  #outdated: Set<string> | undefined;

  constructor(
    project: Project,
    files: ProjectFiles,
    manifest: string,
    sha256: (text: string) => string,
  ) {
    this.#project = project;
    this.#files = files;
    this.#manifest = manifest;
    this.#sha256 = sha256;
  }

  graph(): StoredGraph | undefined {
    const source = this.#files.source(this.#manifest);
    return source && storedGraph(source, this.#project.root.folder);
  }

  /** The node as the manifest has it, unless something that it was made from has changed. */
  node({
    properties,
    describedAt,
  }: Pick<DbtNode, "properties" | "describedAt">): DbtNode | undefined {
    const graph = this.graph();
    const stored = graph?.nodes.get(properties.unique_id);
    if (!graph || !stored) return undefined;
    const { raw_code: code, config } = properties;
    if (code && plain(code) !== plain(stored.properties.raw_code)) return undefined;
    const settings = this.#project.packages.map(({ folder }) =>
      this.#files.source(childPath(folder, projectFile)),
    );
    if ([...settings, describedAt?.source].some((each) => each && this.#isEdited(each)))
      return undefined;

    const outdated = (this.#outdated ??= this.#outdatedNames(graph));
    const used = [
      ...namingMacros,
      ...[code, config["pre-hook"], config["post-hook"]].flatMap(wordsIn),
      ...textsIn(mappingIn(stored.properties.depends_on).macros).map((id) =>
        id.replace(/.*\./, ""),
      ),
    ];
    return used.some((name) => outdated.has(name)) ? undefined : stored;
  }

  /** The macros that were edited, added or removed, and those that may lead to one of them. */
  #outdatedNames(graph: StoredGraph): Set<string> {
    const { macros } = this.#project.setting;
    const [now, before] = [
      macros.all(),
      graph.macros.filter((each) => macros.hasPackage(each.package)),
    ];
    const outdated = new Set([...lacking(now, before), ...lacking(before, now)]);
    // With no checksum of dbt_project.yml, any variable may have had another value.
    if (!this.#checksums()) outdated.add("var");
    const callers = new Map<string, string[]>();
    for (const { name, text } of outdated.size > 0 ? now : []) {
      for (const word of new Set(wordsIn(text))) addTo(callers, word, name);
    }
    for (const name of outdated) {
      // `adapter.dispatch` puts an adapter's name in front.
      outdated.add(name.replace(/^[a-z]+__/, ""));
      for (const caller of callers.get(name) ?? []) outdated.add(caller);
    }
    return outdated;
  }

  /** The manifest has no trace of a YAML file's text, but what dbt keeps for its next parse does. */
  #checksums(): Set<string> | undefined {
    const saved = this.#files.source(savedStateOf(this.#manifest));
    return saved && checksumsIn(saved);
  }

  readonly #isEdited = cachedBy(({ text }: Source): boolean => {
    const checksums = this.#checksums();
    // dbt reads dbt_project.yml as text, and strips the other files.
    const readings = [text, `\uFEFF${text}`].flatMap((each) => [
      each.replace(/\r\n?/g, "\n"),
      each.startsWith("\uFEFF") ? each.trimEnd() : each.trim(),
    ]);
    return !!checksums && !readings.some((each) => checksums.has(this.#sha256(each)));
  });
}

const checksumsIn = cachedBy(({ text }: Source) => new Set(text.match(/[\da-f]{64}/g)));

const plain = (code: Data | undefined): string => textIn(code)?.replaceAll("\r", "").trim() ?? "";

function wordsIn(data: Data | undefined): string[] {
  if (typeof data === "string") return tagsOf(data).flatMap(({ text }) => text.match(/\w+/g) ?? []);
  return typeof data === "object" && data ? Object.values(data).flatMap(wordsIn) : [];
}

/** The names of those of `macros` that `others` do not have with the same text. */
function lacking(macros: Macro[], others: Macro[]): string[] {
  const identityOf = (macro: Macro): string => `${macro.package} ${plain(macro.text)}`;
  const known = new Set(others.map(identityOf));
  // The manifest counts tests and materializations as macros, and a parse runs neither for a model.
  return macros
    .filter((each) => /^\s*\{%[-+]?\s*macro\b/.test(each.text) && !known.has(identityOf(each)))
    .map(({ name }) => name);
}
