/** The project that is served: what the tools share from one call to the next. */
import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Session } from "../../app/connection/session.ts";
import { combineGraphs } from "../../app/graph/combine.ts";
import { definerAmong, type Subject } from "../../app/locations/definer.ts";
import { listLabels, withLabel } from "../../app/locations/labels.ts";
import { chooseRuntime } from "../../app/python/runtime.ts";
import { Secrets } from "../../app/secrets/secrets.ts";
import { sourcesOf, variablesOf } from "../../app/secrets/variables.ts";
import { KeptProject, type KeptPlace, type Workspace } from "../../app/source/kept-project.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import { isInside } from "../../common/project/paths.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import { Refusal } from "../exit.ts";

export interface ServedPlace extends KeptPlace {
  readOnly?: boolean;
  python?: string;
  /** By project root. A code location that names its own interpreter keeps it. */
  interpreters?: Record<string, string>;
}

export class Served {
  readonly folder: string;
  readonly project: KeptProject;
  readonly secrets = new Secrets();
  readonly #place: ServedPlace;

  constructor(place: ServedPlace) {
    this.folder = place.folder;
    this.project = new KeptProject(place);
    this.#place = place;
  }

  /** To be done after a tool's work, which may have taken long enough for `.env` to change. */
  async learnSecrets(): Promise<void> {
    const workspace = await this.project.source();
    const variables = [...Object.entries(this.#place.env), ...variablesOf(workspace)];
    this.secrets.learnVariables(variables, { folder: this.folder, sources: sourcesOf(workspace) });
  }

  /** Refuses a folder with no definitions. */
  async workspace(): Promise<Workspace> {
    return this.#withDefinitions(await this.project.completed());
  }

  async graph(): Promise<Graph> {
    return combineGraphs((await this.workspace()).locations.map(({ graph }) => graph));
  }

  async locations(label?: string): Promise<CodeLocation[]> {
    const { locations } = this.#withDefinitions(await this.project.source());
    return withLabel(
      locations.map(({ location }) => location),
      label,
    );
  }

  /** Among several, and with no label, it is the one that defines `subject`. */
  async location(label: string | undefined, subject?: Subject): Promise<CodeLocation> {
    const chosen = await this.locations(label);
    if (chosen[0] && chosen.length === 1) return chosen[0];
    if (!subject) throw new Refusal(`Give \`location\`. There are: ${listLabels(chosen)}.`);
    const { locations } = await this.workspace();
    return definerAmong(
      locations.filter(({ location }) => chosen.includes(location)),
      subject,
    );
  }

  /** Asks the history of each project in the folder that has any. */
  async fromHistories<Item>(
    read: (session: Session, root: string) => Promise<Item[]>,
  ): Promise<Item[]> {
    const roots = [...new Set((await this.locations()).map(({ root }) => root))];
    const lists = await Promise.all(
      roots.map((root) => this.project.readHistory(root, (session) => read(session, root))),
    );
    return lists.flatMap((list) => list ?? []);
  }

  /** This is the only way to an interpreter, and so to running anything. */
  async withPython<Result>(
    location: CodeLocation,
    report: (progress: string) => void,
    work: (session: Session, site: Site) => Promise<Result>,
  ): Promise<Result> {
    const { env, python, interpreters, readOnly } = this.#place;
    if (readOnly) throw new Refusal("This server is read-only, and runs no code.");
    const choices = { env, forced: python, configured: interpreters?.[location.root] };
    const runtime = valueOf(await chooseRuntime(location, choices));
    return this.project.withSession(location.root, async (session) => {
      const importing = session.on("onImporting", ({ isImporting, activity }) => {
        if (isImporting) report(activity ?? `importing ${location.name}`);
      });
      try {
        return await work(session, { runtime, location });
      } finally {
        importing.dispose();
        this.project.forgetSnapshot(location);
      }
    });
  }

  /** The absolute path of a file or folder in the project. A link must not lead out of it either. */
  pathOf(given: string): string {
    const path = resolve(this.folder, given);
    const exists = isInside(this.folder, path) && existsSync(path);
    if (exists && isInside(realpathSync.native(this.folder), realpathSync.native(path)))
      return path;
    throw new Refusal(`${given} is not a file or folder within the project, ${this.folder}.`);
  }

  #withDefinitions(workspace: Workspace): Workspace {
    if (workspace.locations.length > 0) return workspace;
    const [problem] = workspace.problems;
    if (problem) throw new Refusal(`${problem.file} cannot be read: ${problem.message}`);
    throw new Refusal(
      `No Dagster definitions were found in ${this.folder}. Start the server with the project's folder, or with -f FILE or -m MODULE.`,
    );
  }
}
