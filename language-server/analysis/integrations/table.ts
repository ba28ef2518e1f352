/** The parts of Dagster's integration libraries whose definitions can be told from their arguments. */
import type { Evaluator } from "../evaluator/evaluator.ts";
import { given, stringOf } from "../evaluator/read.ts";
import { native, none, str, unknown } from "../evaluator/values.ts";
import type { Call, FunctionValue, Model, Value } from "../evaluator/values.ts";
import { firstArgument, within, type Models } from "../python/models.ts";
import { newAssets, singleAsset } from "../dagster/assets.ts";
import { sensorNamed } from "../dagster/automation.ts";
import { checkFactory } from "../dagster/checks.ts";
import { decorator, type Decorate } from "../dagster/modelling.ts";
import { makeHook } from "../dagster/hooks.ts";
import { makeOp } from "../dagster/ops.ts";
import { dbt, dbtComponent } from "./dbt.ts";
import { dlt, dltComponent } from "./dlt.ts";
import { sling, slingComponent } from "./sling.ts";

/** Gives a call's arguments the names that another model expects. `positions` name the first few. */
function renamed(call: Call, positions: string[], names: Record<string, string> = {}): Call {
  const args = call.args.map((argument, index) => {
    const name = argument.name ?? positions[index];
    return { ...argument, name: name && (names[name] ?? name) };
  });
  return { ...call, args };
}

/** A factory that takes the decorator's arguments, and supplies the function itself. */
const withoutFunction =
  (decorate: Decorate, names?: Record<string, string>): Model =>
  (run, call) =>
    decorate(run, renamed(call, ["name"], names), undefined);

/** A worker elsewhere does the work, so the body and the return annotation say nothing of it. */
const remoteStep: Model = (_, options) =>
  native((__, call) => {
    const fn = call.args[0]?.value;
    if (fn?.kind !== "function") return call;
    return { ...fn, returns: undefined, decorators: [...fn.decorators, options], obscured: true };
  }, options.at);

/** The queue that a remote step is sent to. */
export function queueOf(fn: FunctionValue | undefined): string | undefined {
  const options = fn?.decorators.find(
    (each): each is Call => each.kind === "call" && each.name === "daglens_remote.remote",
  );
  return options && stringOf(given(options, "queue"));
}

export const libraryComponents = new Map([
  ["dagster_dbt.DbtProjectComponent", dbtComponent],
  ["dagster_dlt.DltLoadCollectionComponent", dltComponent],
  ["dagster_sling.SlingReplicationCollectionComponent", slingComponent],
]);

export const integrations: Models = {
  "daglens_remote.remote": remoteStep,
  ...dbt,
  ...dlt,
  ...sling,
  ...Object.fromEntries(
    [...libraryComponents].flatMap(([name, { methods }]) => Object.entries(within(name, methods))),
  ),
  "dagstermill.define_dagstermill_asset": withoutFunction(singleAsset),
  "dagstermill.define_dagstermill_op": withoutFunction(makeOp, { outs: "out" }),
  "dagster_slack.make_slack_on_run_failure_sensor": sensorNamed("slack_on_run_failure"),
  "dagster_msteams.make_teams_on_run_failure_sensor": sensorNamed("teams_on_run_failure"),
  "dagster_cloud.link_code_references_to_git_if_cloud": firstArgument,
  "dagster_cloud.build_anomaly_detection_freshness_checks": checkFactory(() => [
    "anomaly_detection_freshness_check",
  ]),
};

/** Models the calls that no one name stands for. */
export function dagsterFallback(run: Evaluator, call: Call): Value | undefined {
  // Such as `slack_on_failure("#data")`, which is stacked on a job or pipeline.
  if (/^dagster_\w+\.\w+_on_(failure|success)$/.test(call.name)) return makeHook(run, call);
  // Integrations name their decorators alike: `@fivetran_assets`, `@airbyte_assets`.
  const library = /^dagster_\w+\.([a-z]+)_assets$/.exec(call.name)?.[1];
  return library ? libraryAssets(library)(run, call) : environmentValue(run, call);
}

function libraryAssets(library: string): Model {
  return decorator((run, call, fn) => {
    const gap = unknown(`${library} works out these assets when Dagster loads them`, call.at);
    return Object.assign(newAssets(run, call, fn), { gap });
  });
}

/** `EnvVar("NAME").get_value()`. */
function environmentValue(run: Evaluator, call: Call): Value | undefined {
  const variable =
    call.callee.kind === "member" && call.callee.name === "get_value" ? call.callee.of : undefined;
  const name =
    variable?.kind === "call" && variable.name === "dagster.EnvVar"
      ? stringOf(variable.args[0]?.value)
      : undefined;
  if (name === undefined) return undefined;
  const value = run.program.environment.get(name);
  return value === undefined ? (given(call, "default", 0) ?? none(call.at)) : str(value, call.at);
}
