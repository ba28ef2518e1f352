/** The open folders: their code locations, and the analysis of each. */
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import { projectFileNames, type ProjectProblem } from "../../common/project/declared.ts";
import { discoverLocations } from "../../common/project/discover.ts";
import type { FileSystem } from "../../common/project/file-system.ts";
import { guessLocations } from "../../common/project/guessed.ts";
import { ancestors, baseName, isInside, parentPath } from "../../common/project/paths.ts";
import { walkFiles } from "../../common/project/walk.ts";
import { Analysis } from "./analysis.ts";
import type { Reading } from "./reading.ts";
import { surroundingsOf, type Shell } from "./surroundings.ts";
import type { Parse } from "./syntax/parser.ts";
import type { Source } from "./syntax/source.ts";
import type { ParsedFile } from "./syntax/tree.ts";
import { Texts } from "./texts.ts";

export interface WorkspaceOptions {
  folders: string[];
  /** If given, no others are looked for. */
  locations?: CodeLocation[];
  /** Adds what source cannot tell. */
  completeGraph?: (reading: Reading) => Graph;
}

const settingsFiles = new Set([...projectFileNames, ".env", ".gitignore", ".venv"]);

export class Workspace {
  locations: Analysis[] = [];
  /** Project files that do not parse. */
  problems: ProjectProblem[] = [];
  readonly texts: Texts;
  readonly parse: Parse;
  /** The Python that the editor would run each project with, by its root. */
  readonly interpreters = new Map<string, string>();
  readonly #shell: Shell;
  #options: WorkspaceOptions;
  #files: string[] | undefined;

  constructor(disk: FileSystem, parse: Parse, shell: Shell, options: WorkspaceOptions) {
    this.texts = new Texts(disk, parse);
    this.parse = parse;
    this.#shell = shell;
    this.#options = options;
    this.#discover();
  }

  get folders(): string[] {
    return this.#options.folders;
  }

  set folders(folders: string[]) {
    this.#options = { ...this.#options, folders };
    this.#discover();
  }

  /** Unsaved text wins. */
  text(file: string): string | undefined {
    return this.texts.read(file);
  }

  source(file: string): Source | undefined {
    return this.texts.source(file);
  }

  /** For a broken file, its last good syntax if it has had any. */
  parsed(file: string): ParsedFile | undefined {
    return this.texts.parsed(file);
  }

  isBroken(file: string): boolean {
    return this.texts.current(file)?.flaw !== undefined;
  }

  /** Every file of the open folders, but for those of environments and ignored folders. */
  files(): string[] {
    return (this.#files ??= [
      ...new Set(this.folders.flatMap((folder) => walkFiles(this.texts, folder))),
    ]);
  }

  /** The location that imports or reads the file, or else the one whose folder is nearest. */
  analysisOf(file: string): Analysis | undefined {
    const depth = ({ location }: Analysis): number =>
      ancestors(parentPath(file)).findIndex((folder) =>
        isInside(folder, location.workingDirectory),
      );
    if (this.locations.length <= 1) return this.locations[0];
    const nearestFirst = this.locations.toSorted((a, b) => depth(a) - depth(b));
    return (
      nearestFirst.find((analysis) => analysis.imports(file)) ??
      nearestFirst.find((analysis) => analysis.reads(file)) ??
      nearestFirst[0]
    );
  }

  /** The same locations, to try an edit on. It shares the syntax of each file that it leaves alone. */
  copy(): Workspace {
    const parse: Parse = (source) =>
      (source.text === this.text(source.file) && this.parsed(source.file)) || this.parse(source);
    const locations = this.locations.map(({ location }) => location);
    return new Workspace(this.texts, parse, this.#shell, { folders: this.folders, locations });
  }

  /** Sets a file's unsaved text, or with none goes back to the saved one. */
  setText(file: string, text: string | undefined): void {
    this.texts.setUnsaved(file, text);
    this.#reread([file]);
    if (text !== undefined) this.#adoptIfUnclaimed(file);
  }

  /** For files and folders that were made, changed or deleted on the disk. */
  changedOnDisk(paths: string[]): void {
    const folders = [...new Set(paths.flatMap((path) => ancestors(parentPath(path))))];
    const cameOrWent = folders.flatMap((folder) => this.texts.relist(folder));
    const isReconfigured = paths.some(
      (path) => settingsFiles.has(baseName(path)) && this.texts.wasListed(parentPath(path)),
    );
    if (isReconfigured || cameOrWent.some((path) => this.#shapesProjects(path))) {
      this.texts.rereadAll();
      this.#discover();
      return;
    }
    // A run's output files come this way too, and must cost next to nothing.
    if (cameOrWent.length > 0) {
      this.#files = undefined;
      const touched = new Set(cameOrWent.flatMap((path) => [path, parentPath(path)]));
      for (const analysis of this.locations) analysis.invalidate(touched);
    }
    const files = [
      ...new Set([...paths, ...cameOrWent.flatMap((path) => this.texts.readBelow(path))]),
    ];
    this.#reread(files);
    for (const file of files) this.#adoptIfUnclaimed(file);
  }

  /** Whether this file, or one in this folder, can change what is imported or discovered. */
  #shapesProjects(path: string): boolean {
    if (settingsFiles.has(baseName(path))) return true;
    if (/^(\.|__pycache__$)/.test(baseName(path))) return false;
    return [path, ...this.texts.readBelow(path), ...walkFiles(this.texts, path)]
      .map(baseName)
      .some((name) => settingsFiles.has(name) || /\.py$|^(defs|component)\.ya?ml$/.test(name));
  }

  /** Outdates what depends on those of the files that read differently now, all in one pass. */
  #reread(files: string[]): void {
    const outdated = new Set<string>();
    for (const file of files) {
      const before = this.texts.wasParsed(file) ? this.texts.parsed(file) : undefined;
      if (!this.texts.reread(file)) continue;
      // While a text does not parse, its last good syntax stands in, and only places move.
      if (!before || this.texts.parsed(file) !== before) outdated.add(file);
      else for (const analysis of this.locations) analysis.redraw();
    }
    if (outdated.size > 0) for (const analysis of this.locations) analysis.invalidate(outdated);
  }

  /** A script that no location imports becomes one as soon as it has definitions of its own. */
  #adoptIfUnclaimed(file: string): void {
    const top = this.folders.find((folder) => isInside(folder, file));
    if (this.#options.locations || top === undefined || !file.endsWith(".py")) return;
    if (!this.texts.wasListed(parentPath(file))) return;
    const folder = { path: parentPath(file), files: [baseName(file)] };
    const { entries, scripts } = guessLocations(this.texts, top, [folder]);
    // Inside a project, a file with loose assets is more likely to be waiting for its import.
    const isInProject = this.locations.some(({ location }) => isInside(location.root, file));
    const [found] = isInProject
      ? entries.filter(({ target }) => target.kind === "file")
      : [...entries, ...scripts];
    if (!found || this.locations.some((analysis) => analysis.imports(file))) return;
    if (this.files().includes(file)) this.locations = [...this.locations, this.#analyse(found)];
  }

  #discover(): void {
    this.#files = undefined;
    const found = this.#options.locations
      ? []
      : this.folders.map((folder) => discoverLocations(this.texts, folder));
    const locations = this.#options.locations ?? found.flatMap((each) => each.locations);
    this.problems = found.flatMap((each) => each.problems);
    const distinct = new Map(locations.map((location) => [locationId(location), location]));
    this.locations = [...distinct.values()].map((location) => this.#analyse(location));
    for (const file of this.texts.openFiles()) this.#adoptIfUnclaimed(file);
  }

  #analyse(location: CodeLocation): Analysis {
    const folder = this.folders.find((each) => isInside(each, location.root)) ?? location.root;
    const surroundings = surroundingsOf(this.texts, this.#shell, folder, location);
    return new Analysis(this.texts, location, surroundings, this.#options.completeGraph);
  }
}
