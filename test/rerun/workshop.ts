/** One warm project for many small stories about `--outdated`. */
import { expect } from "vitest";
import { materializeOutdated, planReport, runReport } from "../../app/runs/outdated.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { subjectOf } from "../../common/model/rerun.ts";
import type { RunSpec } from "../../common/model/run.ts";
import { dedent, Project } from "../support/project.ts";

type Options = Partial<RunSpec> & { query?: string; dryRun?: boolean };

const header = `import os
import dagster as dg
def built(name, value=None):
    with open("out.txt", "a") as out:
        out.write(f"{name}\\n")
    return value
`;

export class Workshop extends Project {
  /** Replaces the code, and forgets what an earlier story built. `built(name, value)` notes a build. */
  async begin(code: string, files: Record<string, string> = {}) {
    const { calls } = await this.runner();
    const assets = (await calls.assetStatuses()).map(({ key }) => key);
    if (assets.length > 0) await calls.wipeAssets({ runtime: this.runtime, assets });
    this.remove("../dagster/storage", "data", "out.txt");
    this.write({ "definitions.py": `${header}${dedent(code)}\n`, "data/.keep": "", ...files });
  }

  change(from: string, to: string) {
    this.edit("definitions.py", from, to);
  }

  async startOutdated({ query = "*", dryRun, ...given }: Options = {}) {
    this.remove("out.txt");
    const spec: RunSpec = {
      location: this.location,
      selection: { kind: "query", query },
      ...given,
    };
    const { calls } = await this.runner();
    return materializeOutdated(calls, { runtime: this.runtime, spec, dryRun });
  }

  /** `built` lists the bodies that ran, sorted, and `why` gives each asset's action and reason. */
  async outdated(options?: Options) {
    const { plan, run } = await this.startOutdated(options);
    const details = run && (await this.ended(run));
    const report = (details && runReport([details])) ?? planReport(plan);
    const why = Object.fromEntries(
      report.assets.map((each) => [subjectOf(each), `${each.action} ${each.reason}`]),
    );
    return { ...report, details, why, built: this.notes().sort().join(" ") };
  }

  async expectBuilt(built: string, options?: Options) {
    const result = await this.outdated(options);
    const errors = result.details?.steps.flatMap(({ error }) => error?.message ?? []) ?? [];
    expect(
      { built: result.built, errors },
      result.assets.map((it) => `${it.asset}: ${it.explanation}`).join("; "),
    ).toEqual({
      built,
      errors: [],
    });
    return result;
  }

  async status(asset: string) {
    const statuses = await (await this.runner()).calls.assetStatuses();
    return statuses.find(({ key }) => key === (asset as AssetKey))!;
  }

  /** The types of the events that the Dagster instance holds of each step, among those given. */
  async dagsterRecord(run: string) {
    const printed = await this.script(
      `
      import json, sqlite3, sys
      database = sqlite3.connect(f"../dagster/history/runs/{sys.argv[1]}.db")
      kinds = ("ASSET_MATERIALIZATION_PLANNED", "ASSET_CHECK_EVALUATION_PLANNED", "STEP_SKIPPED", "STEP_SUCCESS", "STEP_FAILURE")
      found = {}
      for step, kind in database.execute("select step_key, dagster_event_type from event_logs order by id"):
          if kind in kinds:
              found.setdefault(step, []).append(kind.rpartition("_")[2].lower())
      print(json.dumps({step: " ".join(kinds) for step, kinds in found.items()}))`,
      run,
    );
    return JSON.parse(printed) as Record<string, string>;
  }
}
