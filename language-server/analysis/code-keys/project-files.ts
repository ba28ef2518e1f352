/** Finds the project's files that a template of a path may mean. */
import { groupBy, uniqueBy } from "../../../common/collections.ts";
import {
  ancestors,
  isInside,
  parentPath,
  partsBelow,
  resolvePath,
} from "../../../common/project/paths.ts";
import { walkFiles } from "../../../common/project/walk.ts";
import type { Texts } from "../texts.ts";
import { accessId, type Access } from "./mentions.ts";
import { anyText, rootMark } from "./templates.ts";
import { hiddenPart, UnlistedFiles } from "./unlisted-files.ts";

export interface Matches {
  /** Relative to the root. */
  files: string[];
  /** Data that git ignores, of which there may be any amount. */
  ignored?: string[];
  /** Files of the project that are left out because a run may write them. */
  written?: string[];
  /** It may mean a file that is in no key. */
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
// No hash of a variable's value may be stored.
const holdsVariables = /\.env$/i;
const neverCounts = (file: string): boolean => neverSource.test(file) || holdsVariables.test(file);

export class ProjectFiles {
  readonly #texts: Texts;
  readonly #root: string;
  readonly #above: string[];
  readonly #unlisted: UnlistedFiles;
  readonly #below = new Map<string, string[]>();
  readonly #relatives = new Map<string, string>();
  #assetNames = new Set<string>();
  #listed: Set<string> | undefined;
  #folders: string[] | undefined;
  #byName: Map<string, string[]> | undefined;
  #written: { exact: Set<string>; others: Pattern[] } = { exact: new Set(), others: [] };

  constructor(texts: Texts, root: string) {
    this.#texts = texts;
    this.#root = root;
    this.#above = ancestors(root);
    this.#unlisted = new UnlistedFiles(texts, root);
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
    this.#byName = this.#listed = this.#folders = undefined;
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

  #isListed(file: string): boolean {
    return (this.#listed ??= new Set(this.all())).has(file);
  }

  /** What a run writes would leave its readers outdated for ever. What it only creates is then a person's to edit. */
  setWritten(writes: Access[], assets: Iterable<string>): void {
    this.#assetNames = new Set(writes.length > 0 ? [...assets].map(nameOf) : []);
    const patterns = uniqueBy(writes, accessId).flatMap(({ mode, template }) => {
      const pattern = this.#patternOf(template, mode);
      if (!pattern) return [];
      const isKept =
        mode === "create" &&
        isPlain(pattern) &&
        (this.#isListed(pattern.text) || this.#unlisted.isSource(pattern.text));
      return isKept ? [] : pattern;
    });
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
        if (this.#isListed(beside)) found.push(beside);
    const { exact, others } = this.#written;
    const isNamed = isPlain(pattern);
    const ignored = new Set<string>();
    let isWithheld = false;
    // A path that is partly unknown often has a partition's key in it, and one new file must not outdate all.
    const isSpelled = pattern.isAnchored && mode !== "mention" && !pattern.text.includes(anyText);
    for (const each of inside ? [pattern, inside] : [pattern]) {
      const isMoot = !isSpelled && !pattern.isExact && found.length === 0;
      const unlisted =
        isMoot && !hiddenPart.test(each.text) ? [] : this.#unlistedCandidates(each, mode);
      isWithheld ||= !unlisted;
      for (const file of unlisted ?? []) {
        if (this.#unlisted.isSource(file)) found.push(file);
        else if (isSpelled && this.#unlisted.isData(file)) ignored.add(file);
        else isWithheld = true;
      }
    }
    for (const file of ignored) found.push(file);
    // A relative path may start at another folder than the root, as a template's name does.
    const isMissed = found.length === 0 && pattern.isExact && !exact.has(pattern.text);
    if (isMissed && mode !== "mention" && !template.includes(rootMark)) {
      const elsewhere = this.matches({ mode: "mention", template });
      const isOutside = elsewhere.isOutside || isWithheld || elsewhere.files.length === 0;
      return { ...elsewhere, isOutside };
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
      (this.#isListed(file) || this.#unlisted.isSource(file));
    const mayBeWritten = (file: string): boolean =>
      neverCounts(file) ||
      (!isInput(file) &&
        others.some(
          ({ text, expression, isWide, isAnchored }) =>
            !(sourceFile.test(file) && text.endsWith(anyText)) &&
            (isWide ? !pattern.isExact && !sourceFile.test(file) : isAnchored || !isNamed) &&
            expression.test(file),
        ));
    const unwritten = found.filter((file) => !exact.has(file));
    const files = unwritten.filter((file) => !mayBeWritten(file));
    // The code that writes a file names it too.
    const isPartial =
      mode === "mention"
        ? files.length < unwritten.length || (isWithheld && !exact.has(pattern.text))
        : files.length < found.length || files.length === 0 || isWithheld;
    const kept = new Set(files);
    return {
      written: found.filter((file) => !kept.has(file) && !ignored.has(file) && !neverCounts(file)),
      files: files.filter((file) => !ignored.has(file)),
      ignored: files.filter((file) => ignored.has(file)),
      isOutside: isPartial,
    };
  }

  /** The hidden and ignored files that fit. Nothing if there are too many to tell. */
  #unlistedCandidates(pattern: Pattern, mode: Access["mode"]): string[] | undefined {
    const { text, isAnchored, isExact, isWide, expression } = pattern;
    const hidden = text.search(hiddenPart);
    const isGuess = !isExact && (mode === "mention" || (isWide && text.includes(anyText)));
    if ((isGuess && hidden < 0) || (isExact && this.#isListed(text))) return [];
    const isAnywhere = hidden >= 0 && (!isAnchored || wild.test(text.slice(0, hidden)));
    const paths = isAnywhere ? this.#allFolders().map((each) => each + text.slice(hidden)) : [text];
    // Above the root, an exact path is taken whether or not it is ignored.
    if (text.startsWith("../") && hidden < 0 && (isExact || isWide)) return [];
    const above =
      text.startsWith("../") && hidden < 0 ? new Set(this.all(folderOf(text))) : undefined;
    const near = paths.map((path) => this.#unlisted.near(path));
    if (near.includes(undefined)) return undefined;
    return near
      .flatMap((files) => files ?? [])
      .filter((file) => expression.test(file) && !above?.has(file) && !this.#isListed(file));
  }

  /** Each ends in a slash, but the root. */
  #allFolders(): string[] {
    if (this.#folders) return this.#folders;
    const folders = new Set(["", ...this.all().map((file) => file.replace(/[^/]*$/, ""))]);
    for (const folder of folders) folders.add(folder.replace(/[^/]*\/$/, ""));
    return (this.#folders = [...folders]);
  }

  #candidates({ text, isExact, isWide, expression }: Pattern, mode: Access["mode"]): string[] {
    const name = nameOf(text);
    const folder = text.startsWith("../") ? folderOf(text) : "";
    if (folder && hiddenPart.test(text)) return [];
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

const isPlain = ({ isExact, isAnchored }: Pattern): boolean => isExact && isAnchored;

/** The part of a pattern's folder that is known. */
const folderOf = (text: string): string =>
  text.slice(0, text.lastIndexOf("/", text.search(/[\uE000*?]|$/)));

const nameOf = (file: string): string => file.slice(file.lastIndexOf("/") + 1);
