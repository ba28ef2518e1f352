/** Finds the project's files that a template of a path may mean. */
import { groupBy } from "../../../common/collections.ts";
import {
  ancestors,
  isInside,
  parentPath,
  partsBelow,
  resolvePath,
} from "../../../common/project/paths.ts";
import { walkFiles } from "../../../common/project/walk.ts";
import type { Texts } from "../texts.ts";
import type { Access } from "./mentions.ts";
import { anyText, rootMark } from "./templates.ts";

export interface Matches {
  /** Relative to the root. */
  files: string[];
  /** It may mean a file that is none of the project's. */
  isOutside: boolean;
}

/** A template with its `..` followed. */
interface Pattern {
  text: string;
  /** It starts at the root, and not at some unknown folder. */
  isAnchored: boolean;
  isExact: boolean;
  /** Neither a folder nor the file's name is known. */
  isWide: boolean;
  expression: RegExp;
}

const wild = /[\uE000*?]/;
const sourceFile = /\.(sql|j2|jinja2?|tmpl|tpl|html)$/i;
// Databases, logs and what dbt generates change with every run.
const neverSource = /\.(duckdb|db|sqlite3?|wal|log|pyc)$|(^|\/)(manifest|run_results)\.json$/i;

export class ProjectFiles {
  readonly #texts: Texts;
  readonly #root: string;
  readonly #above: string[];
  readonly #below = new Map<string, string[]>();
  readonly #relatives = new Map<string, string>();
  #assetNames = new Set<string>();
  #byName: Map<string, string[]> | undefined;
  #written: { exact: Set<string>; others: Pattern[] } = { exact: new Set(), others: [] };

  constructor(texts: Texts, root: string) {
    this.#texts = texts;
    this.#root = root;
    this.#above = ancestors(root);
  }

  /** With slashes, on any system. */
  readonly relative = (path: string): string => {
    let file = this.#relatives.get(path);
    if (file === undefined) this.#relatives.set(path, (file = this.#relative(path)));
    return file;
  };

  #relative(path: string): string {
    if (isInside(this.#root, path)) return partsBelow(this.#root, path).join("/");
    const steps = this.#above.findIndex((folder) => isInside(folder, path));
    const parts = partsBelow(this.#above[steps] ?? "", path);
    return steps < 0
      ? path.replaceAll("\\", "/")
      : [...Array<string>(steps).fill(".."), ...parts].join("/");
  }

  absolute(file: string): string {
    return resolvePath(this.#root, file);
  }

  /** The folders of imported modules are the project's too, though they may lie outside the root. */
  include(modules: string[]): void {
    const outside = new Set(modules.filter((file) => !isInside(this.#root, file)).map(parentPath));
    if (outside.size === 0) return;
    const folders = [...outside].filter((folder) => !isInside(folder, this.#root));
    const outermost = folders.filter((folder) => !folders.includes(parentPath(folder))).sort();
    const others = outermost.flatMap((folder) => this.all(this.relative(folder)));
    this.#below.set("", [...new Set([...this.all(), ...others])]);
    this.#byName = undefined;
  }

  /** Hidden and ignored files are not the project's. */
  all(folder = ""): string[] {
    const files =
      this.#below.get(folder) ?? walkFiles(this.#texts, this.absolute(folder)).map(this.relative);
    this.#below.set(folder, files);
    return files;
  }

  named(name: string): string[] {
    this.#byName ??= groupBy(this.all(), nameOf);
    return this.#byName.get(name) ?? [];
  }

  /** What a run writes would leave its readers outdated for ever. */
  setWritten(templates: string[], assets: Iterable<string>): void {
    this.#assetNames = new Set(templates.length > 0 ? [...assets].map(nameOf) : []);
    const patterns = [...new Set(templates)].flatMap(
      (each) => this.#patternOf(each, "write") ?? [],
    );
    const isPlain = ({ isExact, isAnchored }: Pattern): boolean => isExact && isAnchored;
    this.#written = {
      exact: new Set(patterns.filter(isPlain).map(({ text }) => text)),
      others: patterns.filter((each) => !isPlain(each) && /[^\uE000*?/]/.test(each.text)),
    };
  }

  matches({ mode, template }: Access): Matches {
    const pattern = this.#patternOf(template, mode);
    if (!pattern)
      return { files: [], isOutside: mode !== "mention" || /^(\w+:)?\//.test(template) };
    // Such a path is spelled out elsewhere in what the asset reaches, or is given to it.
    if (!template.includes(rootMark) && !/[^\uE000/*]/.test(pattern.text))
      return { files: [], isOutside: true };
    const inside = mode === "folder" ? this.#patternOf(`${template}/**`, mode) : undefined;
    const found = [pattern, inside].flatMap((each) => (each ? this.#candidates(each, mode) : []));
    // A shapefile keeps its columns and its projection beside it.
    for (const file of found.filter((each) => each.endsWith(".shp")))
      for (const beside of ["dbf", "prj", "cpg"].map((suffix) => file.slice(0, -3) + suffix))
        if (this.named(nameOf(beside)).includes(beside)) found.push(beside);
    const { exact, others } = this.#written;
    const isNamed = pattern.isExact && pattern.isAnchored;
    if (found.length === 0 && isNamed && mode !== "mention" && this.#isIgnoredData(pattern.text))
      found.push(pattern.text);
    // A relative path may start at another folder than the root, as a template's name does.
    const isMissed = found.length === 0 && pattern.isExact && !exact.has(pattern.text);
    if (isMissed && mode !== "mention" && !template.includes(rootMark)) {
      const { files } = this.matches({ mode: "mention", template });
      return { files, isOutside: files.length === 0 };
    }
    // A write to a path that is partly unknown does not rule out a file that is read by its whole path.
    // One that is named after an asset is likely to be its output, though.
    const isOutput = (file: string): boolean =>
      file
        .split("/")
        .slice(-2)
        .some((part) => this.#assetNames.has(part.replace(/\..*/, "")));
    const isInput = (file: string): boolean =>
      isNamed &&
      mode !== "mention" &&
      file === pattern.text &&
      !isOutput(file) &&
      this.named(nameOf(file)).includes(file);
    const mayBeWritten = (file: string): boolean =>
      neverSource.test(file) ||
      (!isInput(file) &&
        others.some(
          ({ text, expression, isWide, isAnchored }) =>
            !(sourceFile.test(file) && text.endsWith(anyText)) &&
            (isWide ? !pattern.isExact && !sourceFile.test(file) : isAnchored || !isNamed) &&
            expression.test(file),
        ));
    const unwritten = found.filter((file) => !exact.has(file));
    const files = unwritten.filter((file) => !mayBeWritten(file));
    const isFound = pattern.isAnchored && (found.length > 0 || exact.has(pattern.text));
    return {
      files,
      isOutside:
        files.length < unwritten.length || (mode !== "mention" && !isFound && files.length === 0),
    };
  }

  /** Input data is often kept out of git. Other ignored files may hold secrets. */
  #isIgnoredData(file: string): boolean {
    const path = this.absolute(file);
    const kind = this.#texts.list(parentPath(path))?.get(nameOf(file));
    return kind === "file" && /\.([ct]sv|parquet|xlsx?|sql)$/i.test(file);
  }

  #candidates({ text, isExact, isWide, expression }: Pattern, mode: Access["mode"]): string[] {
    const name = nameOf(text);
    const folder = text.startsWith("../")
      ? text.slice(0, text.lastIndexOf("/", text.search(/[\uE000*?]|$/)))
      : "";
    if (folder && isExact)
      return this.#texts.list(this.absolute(folder))?.get(name) === "file" ? [text] : [];
    if (folder && isWide) return [];
    const pool = folder || wild.test(name) ? this.all(folder) : this.named(name);
    const files = pool.filter((file) => expression.test(file));
    if (isExact) return files;
    // Of all the files that it could be, only those are taken that hold code.
    const isGuess = isWide && (mode === "mention" || !/\.\w+$/.test(name));
    return files.filter((file) =>
      isGuess ? sourceFile.test(file) : !file.endsWith(".py") || name.endsWith(".py"),
    );
  }

  /** Nothing for an address, or a path that is not below a known folder. */
  #patternOf(template: string, mode: Access["mode"]): Pattern | undefined {
    let path = template.replaceAll("\\", "/");
    if (/^([A-Za-z]:)?\//.test(path) && isInside(this.#root, resolvePath(this.#root, path)))
      path = `${rootMark}/${this.relative(resolvePath(this.#root, path))}`;
    if (/^(\w+:)?\/|^~/.test(path) || path.length > 1_000) return undefined;
    const parts: string[] = [];
    for (const part of path.slice(path.lastIndexOf(rootMark) + 1).split("/")) {
      const last = parts.at(-1);
      if (part === "" || part === "." || (part === ".." && last === anyText)) continue;
      if (part === ".." && last !== undefined && last !== "..") parts.pop();
      else parts.push(part);
    }
    const startsUnknown = parts[0] === anyText && parts.length > 1 && !path.includes(rootMark);
    const text = parts.slice(Number(startsUnknown)).join("/");
    // A name that is only spelled out may be joined to any folder.
    const isAnchored =
      path.includes(rootMark) || text.startsWith("../") || (!startsUnknown && mode !== "mention");
    const body = text
      .replace(/[.+^${}()|\\]/g, "\\$&")
      .replace(/\[[^\]/]*\]|[[\]?]/g, (found) => (found.length > 1 ? "[^/]" : "."))
      .replace(/\uE000+|\*\*\/?|\*/g, (found) => (found === "*" ? "[^/]*" : ".*"))
      .replace(/(\.\*){2,}/g, ".*");
    const known = text.split("/").filter((part) => part !== ".." && !wild.test(part));
    return {
      text,
      isAnchored,
      isExact: !wild.test(text),
      isWide: known.length === 0 && !/\w{3}/.test(text.replace(/\.\w+$/, "")),
      expression: new RegExp(`${isAnchored ? "^" : "(^|/)"}${body}$`),
    };
  }
}

const nameOf = (file: string): string => file.slice(file.lastIndexOf("/") + 1);
