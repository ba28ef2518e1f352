/** Reads a dbt project's files, and notes each read, so that what was made from them can be kept. */
import ignore from "ignore";
import { cachedBy } from "../../../common/collections.ts";
import type { Listing } from "../../../common/project/file-system.ts";
import { childPath, resolvePath } from "../../../common/project/paths.ts";
import { Evaluator } from "../evaluator/evaluator.ts";
import type { Program } from "../evaluator/program.ts";
import { withinLimits } from "../evaluator/statements.ts";
import { Unit } from "../evaluator/unit.ts";
import { none, str, type Value } from "../evaluator/values.ts";
import { parseYaml } from "../python/data.ts";
import type { Place, Source } from "../syntax/source.ts";
import type { ParsedFile } from "../syntax/tree.ts";

export interface FoundFile {
  path: string;
  /** The folders below the searched one, and then the file's name. */
  parts: string[];
  /** From the project's folder, as a manifest gives it. */
  relative: string;
}

export class ProjectFiles {
  /** Where the YAML files that were read do not parse. */
  readonly broken = new Set<Place>();
  readonly #program: Program;
  readonly #sources = new Map<string, Source | undefined>();
  readonly #listings = new Map<string, Listing | undefined>();

  constructor(program: Program) {
    this.#program = program;
  }

  source(file: string): Source | undefined {
    const source = this.#program.sourceFiles.source(file);
    this.#sources.set(file, source);
    return source;
  }

  list(folder: string): Listing | undefined {
    const listing = this.#program.sourceFiles.list(folder);
    this.#listings.set(folder, listing);
    return listing;
  }

  python(file: string): ParsedFile | undefined {
    return this.source(file) && this.#program.sourceFiles.parsed(file);
  }

  /** Unknown if it does not parse. */
  yaml(file: string): Value | undefined {
    const source = this.source(file);
    const document = source && yamlOf(source, this.#program);
    if (document?.kind === "unknown") this.broken.add(document.at);
    return document;
  }

  /** The files below these folders of a project, but for those that its `.dbtignore` names. */
  below(project: string, folders: string[]): FoundFile[] {
    const rules = this.source(childPath(project, ".dbtignore"))?.text;
    const ignored =
      rules === undefined ? undefined : ignore({ allowRelativePaths: true }).add(rules);
    const found: FoundFile[] = [];
    const visit = (top: string, folder: string, above: string[]): void => {
      const listing = this.list(folder);
      for (const [name, kind] of listing ?? []) {
        // dbt follows no link to a folder, below the one that it searches.
        if (kind === "folder" && listing?.links?.has(name)) continue;
        const [path, parts] = [childPath(folder, name), [...above, name]];
        const relative = `${top}/${parts.join("/")}`;
        if (kind === "folder") visit(top, path, parts);
        // The others are what editors leave behind.
        else if (/^[^.#~]/.test(name) && !ignored?.ignores(relative))
          found.push({ path, parts, relative });
      }
    };
    for (const top of new Set(folders))
      visit(top.replace(/^\.\/|\/$/g, ""), resolvePath(project, top), []);
    return found;
  }

  /** Whether everything that was read would read the same now. */
  isCurrent(): boolean {
    const files = this.#program.sourceFiles;
    return (
      [...this.#sources].every(([file, source]) => files.source(file) === source) &&
      [...this.#listings].every(([folder, listing]) => files.list(folder) === listing)
    );
  }

  paths(): string[] {
    return [...this.#sources.keys(), ...this.#listings.keys()];
  }
}

export const wholeOf = (source: Source): Place => ({ source, start: 0, end: source.text.length });

export const startOf = (source: Source): Place => ({ source, start: 0, end: 0 });

export const yamlOf = cachedBy((source: Source, program: Program): Value => {
  const run = new Evaluator(program, new Unit());
  const at = wholeOf(source);
  let value = none(at);
  return (
    withinLimits(run, at, () => (value = parseYaml(run, str(source.text, at), "text"))) ?? value
  );
});
