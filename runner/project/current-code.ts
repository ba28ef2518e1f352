/**
 * Loads a code location whose dbt manifests and component states follow their files. Only an import
 * shows which of those it uses, so one that has used an old one is made again after the refresh.
 */
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import pLimit from "p-limit";
import type { ComponentState, Refresh } from "../../common/model/component-state.ts";
import { ProblemError, refusal } from "../../common/protocol/problem-error.ts";
import { describeRefusal, type RefusalCode } from "../../common/protocol/refusals.ts";
import type { Folders } from "../client/folders.ts";
import { withDbtFailures } from "../dbt/failures.ts";
import type { Result } from "../python/contract/calls.ts";
import type { Importer } from "../python/roles.ts";
import type { ComponentStates } from "../states/component-states.ts";
import type { DbtManifests } from "../states/dbt-manifests.ts";
import type { Visit } from "../states/visit.ts";
import { KeptImports, type CodeRequest, type LoadedCode } from "./kept-imports.ts";

export interface CurrentCode extends LoadedCode {
  states: ComponentState[];
}

interface Keepers {
  manifests: DbtManifests;
  components: ComponentStates;
}

interface Attempt {
  /** Absent if the import failed. */
  loaded?: LoadedCode;
  states: ComponentState[];
  error?: unknown;
  /** The error is a refresh's, and another import would not help. */
  isFinal?: boolean;
}

type Asking = Pick<Visit, "isRequested" | "isFirstRefreshOf" | "announce">;

const notFound: RefusalCode[] = ["no-assets", "unknown-asset", "unmatched-selection"];

export class CodeLoader {
  private readonly imports = new KeptImports();
  private readonly folders: Folders;
  private readonly manifestRecords: string;
  private readonly oneAtATime = pLimit(1);
  private keepers?: Promise<Keepers>;
  /** Counts the refreshes, whichever load made them. */
  private refreshes = 0;

  constructor(folders: Folders) {
    this.folders = folders;
    this.manifestRecords = join(folders.cache, "dbt");
  }

  async load(request: CodeRequest, refresh: Refresh = []): Promise<CurrentCode> {
    const from = Date.now();
    const { instance, location } = request;
    const refreshed = new Set<string>();
    const asking: Asking = {
      isRequested: (key) => refresh === "all" || refresh.includes(key),
      isFirstRefreshOf: (key) => !refreshed.has(key) && refreshed.add(key).has(key),
      announce: (activity) =>
        instance.emit("onImporting", { location, isImporting: true, activity }),
    };
    if (existsSync(this.manifestRecords)) {
      await this.withKeepers(({ manifests }) => manifests.followPlainEdits());
    }

    for (;;) {
      const before = this.refreshes;
      const { loaded, states, error, isFinal } = await this.attempt(request, asking);
      const isCurrent = this.refreshes === before;
      if (loaded && isCurrent && !isFinal) {
        const importTime = refreshed.size > 0 ? { from, to: Date.now() } : loaded.importTime;
        return { ...loaded, states, importTime };
      }
      if (refreshed.size > 0) instance.emit("onImporting", { location, isImporting: false });
      if (loaded) {
        // Its graph must not be stored after that of the next import.
        await loaded.graph.catch(() => undefined);
        await request.python.reaper.dismiss(loaded.codeImport.worker);
      }
      if (isCurrent || isFinal) throw explained(error);
    }
  }

  private async attempt(request: CodeRequest, asking: Asking): Promise<Attempt> {
    const importedAt = Date.now();
    const attempt: Attempt = { states: [] };
    const visit = async (worker: Importer, hasFailed: boolean): Promise<void> => {
      // A process that has died says so at its next call.
      const used = await worker.call("statesUsed", {}).catch(() => undefined);
      if (!used || used.dbt.length + used.components.length === 0) return;
      const spoilImport = (): void => void (this.refreshes += 1);
      try {
        attempt.states = await this.follow(used, {
          ...asking,
          worker,
          hasFailed,
          importedAt,
          spoilImport,
        });
      } catch (error) {
        Object.assign(attempt, { error, isFinal: true });
        return;
      }
      const lacking = used.components.find((it) => !it.isBuilt && it.refreshedAt === undefined);
      if (lacking) attempt.error = refusal("state-missing", { key: lacking.key });
    };
    try {
      const onFailure = (worker: Importer): Promise<void> => visit(worker, true);
      attempt.loaded = await this.imports.load({ ...request, onFailure });
      await visit(attempt.loaded.codeImport.worker, false);
    } catch (error) {
      attempt.error ??= error;
    }
    return attempt;
  }

  private follow(used: Result<"statesUsed">, visit: Visit): Promise<ComponentState[]> {
    return this.withKeepers(async ({ manifests, components }) => {
      const states: ComponentState[] = [];
      for (const each of used.components) states.push(await components.bringUpToDate(each, visit));
      for (const each of used.dbt) await manifests.bringUpToDate(each, visit);
      return states;
    });
  }

  /** They bring a YAML parser, which most projects need not wait for. */
  private withKeepers<Value>(work: (keepers: Keepers) => Value | Promise<Value>): Promise<Value> {
    const { cache, root } = this.folders;
    const keepers = (this.keepers ??= Promise.all([
      import("../states/dbt-manifests.ts"),
      import("../states/component-states.ts"),
    ]).then(([{ DbtManifests }, { ComponentStates }]) => ({
      manifests: new DbtManifests(this.manifestRecords, () => (this.refreshes += 1)),
      components: new ComponentStates(join(cache, "component-states.json"), realpathSync(root)),
    })));
    return this.oneAtATime(async () => work(await keepers));
  }
}

/** An asset that was not found may be one of a component whose state has not been fetched. */
export function withMissingState(error: unknown, { states }: CurrentCode): unknown {
  const problem = error instanceof ProblemError ? error.problem : undefined;
  const missing = states.find(({ refreshedAt }) => refreshedAt === undefined);
  if (!missing || problem?.kind !== "refused" || !notFound.includes(problem.code)) return error;
  return refusal("unmatched-without-state", { cause: describeRefusal(problem), key: missing.key });
}

function explained(error: unknown): unknown {
  if (!(error instanceof ProblemError) || error.problem.kind !== "load-failed") return error;
  return new ProblemError({ kind: "load-failed", error: withDbtFailures(error.problem.error) });
}
