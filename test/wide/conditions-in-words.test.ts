/** The sentence of `daglens why` for many kinds of condition, on the trees that each Dagster gives. */
import { expect, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { Automated } from "../automation/automated.ts";
import { project as newProject } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

const yearly = '"0 2 1 1 *"';

/** Each asset's dependencies and condition. */
const cases: Record<string, [string, string]> = {
  eager: ["built, unbuilt", "When.eager()"],
  eager_root: ["", "When.eager()"],
  eager_blocked: ["fresh, unbuilt", "When.eager()"],
  eager_on_days: ["fresh, days", "When.eager()"],
  eager_checked: ["fresh", "When.eager() & When.all_deps_blocking_checks_passed()"],
  eager_ignoring: [
    "built, fresh",
    "When.any_deps_updated().ignore(dg.AssetSelection.assets('fresh'))",
  ],
  cron: ["built", `When.on_cron(${yearly})`],
  either: ["built", `When.on_cron(${yearly}) | When.eager()`],
  since_cron: ["built, fresh, unbuilt", `When.all_deps_updated_since_cron(${yearly})`],
  newly_since_cron: [
    "built",
    `When.all_deps_updated_since_cron(${yearly}).newly_true().since_last_handled()`,
  ],
  not_since_cron: [
    "fresh",
    `~When.any_deps_match(When.newly_updated().since(When.cron_tick_passed(${yearly})))`,
  ],
  on_missing: ["built", "When.on_missing()"],
  missing: ["unbuilt", "When.missing() & ~When.any_deps_missing()"],
  pulled: ["", "When.any_downstream_conditions()"],
  puller: ["pulled", `When.on_cron(${yearly})`],
  leaf: ["", "When.any_downstream_conditions()"],
  version: ["", "When.code_version_changed()"],
  version_since: ["", "When.code_version_changed().since_last_handled()"],
  parent_version: ["built, unbuilt", "When.any_deps_match(When.code_version_changed())"],
  parent_updated: ["built, unbuilt", "When.any_deps_match(When.newly_updated())"],
  orphan: ["", "When.any_deps_updated()"],
  unchecked: ["", "When.any_checks_match(When.check_failed())"],
  parent_check: ["built", "When.any_deps_match(When.any_checks_match(When.check_failed()))"],
  named: ["built", "When.asset_matches(dg.AssetKey('built'), When.missing())"],
  retry: ["", "When.execution_failed()"],
  first: ["", "When.initial_evaluation()"],
  long_true: ["", "When.missing().newly_true()"],
  long_missing: ["unbuilt", "When.any_deps_missing().newly_true().since_last_handled()"],
  custom: ["", "Weekday() & ~When.in_progress()"],
  labelled: ["built", "When.any_deps_updated().with_label('constructor')"],
  policy: [
    "built",
    "dg.AutoMaterializePolicy.eager().without_rules(dg.AutoMaterializeRule.materialize_on_missing()).to_automation_condition()",
  ],
  policy_skipped: ["unbuilt", "dg.AutoMaterializePolicy.eager().to_automation_condition()"],
  lazy: ["built", "dg.AutoMaterializePolicy.lazy().to_automation_condition()"],
};

const source = `
When = dg.AutomationCondition

class Weekday(When):
    def evaluate(self, context):
        return dg.AutomationResult(context, context.get_empty_subset())

def made(name, deps=(), condition=None, **more):
    return dg.asset(name=name, deps=list(deps), automation_condition=condition, **more)(lambda: None)

@dg.asset_check(asset="fresh", blocking=True)
def positive(): return dg.AssetCheckResult(passed=False, severity=dg.AssetCheckSeverity.WARN)

@dg.asset_check(asset="built")
def unique(): return dg.AssetCheckResult(passed=True)

assets = [made("built"), made("unbuilt"), made("fresh")]
assets.append(made("days", partitions_def=dg.StaticPartitionsDefinition(["mon", "tue"])))
${Object.entries(cases)
  .map(
    ([name, [deps, condition]]) =>
      `assets.append(made("${name}", "${deps}".replace(",", "").split(), ${condition}))`,
  )
  .join("\n")}
sensor = dg.AutomationConditionSensorDefinition("all", target="*", use_user_code_server=True)
defs = dg.Definitions(assets, asset_checks=[positive, unique], sensors=[sensor])`;

test.for(["current", "dagster-1.9"])("on %s", async (environment) => {
  const project = newProject(definitions(source), { environment });
  const automated = new Automated(project);
  automated.setClock(Date.now());
  await automated.startRunner();
  await automated.openWindow();
  await project.run("built");
  const sensor = automated.sensor("all");
  await sensor.start();
  await sensor.tickNow();
  await sensor.stop();
  await project.run("fresh");
  automated.setClock(Date.now());

  const { calls } = await project.runner();
  const sentences: string[] = [];
  for (const asset of Object.keys(cases) as AssetKey[]) {
    const { sentence } = valueOf(await calls.explain({ ...project.site, asset }));
    sentences.push(sentence.replace(/(\d{4}-01-01 )?02:00 UTC/g, "NEW YEAR"));
  }
  await expect(`${sentences.join("\n")}\n`).toMatchFileSnapshot("conditions-in-words.txt");
});
