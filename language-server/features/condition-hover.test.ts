import { expect, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Explanation } from "../../common/model/explanation.ts";
import type { TriggerStatus } from "../../common/model/trigger.ts";
import { marked } from "../testing/markers.ts";
import { conditionHoverAt } from "./condition-hover.ts";
import { Statuses } from "./core/statuses.ts";
import { lensesIn } from "./lenses/lenses.ts";

async function hover(source: string, explanation?: Explanation) {
  const { workspace, cursor } = await marked(source);
  const found = await conditionHoverAt(workspace, () => Promise.resolve(explanation), ...cursor);
  return (found?.contents as { value: string } | undefined)?.value;
}

/** As VS Code reads a command link. */
function linked(text = "") {
  const query = /\(command:daglens\.explain\?([^)]*)\)/.exec(text)![1]!;
  return JSON.parse(decodeURIComponent(decodeURIComponent(query)))[0].assets;
}

const eager = "@dg.asset(automation_condition=dg.AutomationCondition.ea‸ger())\ndef sales(): ...";

test("with no explanation, the hover offers one for each asset that has the condition", async () => {
  expect(await hover(eager)).toMatch(/of `sales`\n\n\[Explain\].* \(this imports your code\)$/);
  const shared = (definition: string, use: string) => `
    ${definition} dg.AutomationCondition.missing()
    @dg.asset(automation_condition=${use})
    def sales(): ...
    @dg.asset(automation_condition=when, key="100% (net)")
    def costs(): ...`;
  const built = "when = dg.AutomationCondition.eager() |";
  expect(linked(await hover(shared(built.replace("eager", "ea‸ger"), "when")))).toEqual([
    "sales",
    "100% (net)",
  ]);
  expect(linked(await hover(shared(built, "wh‸en")))).toEqual(["sales"]);
  expect(await hover(eager.replace("‸", "").replace("asset", "as‸set"))).toBeUndefined();
});

test("an explanation's text stays text", async () => {
  const label = "```\n[run](command:daglens.explain) https://example.com";
  const text = await hover(eager, {
    asset: "sales" as AssetKey,
    at: 0,
    sensor: { name: "watch", state: "off" },
    sentence: `sales waits for "${label}".`,
    tree: { operator: "fact", name: "Custom", label, holds: false, parts: [] },
  });
  expect(text!.split("\n\n").slice(1)).toEqual([
    'sales waits for "\\`\\`\\` \\[run\\](command:daglens.explain) https\\://example.com". Its sensor, watch, is off.',
    expect.stringMatching(/^As of 19\d\d-.* · \[Explain again\]/),
    "```text\n✗ ''' [run](command:daglens.explain) https://example.com  false\n```",
  ]);
});

test("the lens says when the asset's sensor is not on", async () => {
  const { workspace, cursor } = await marked(`${eager}\n@dg.asset\ndef plain(): ...`);
  const { location } = workspace.locations[0]!;
  const titles = (state?: string, canRun = true) => {
    const statuses = new Statuses();
    const name = "default_automation_condition_sensor";
    if (state) statuses.triggers = [{ location, kind: "sensor", name, state } as TriggerStatus];
    return lensesIn(workspace, statuses, { canRun }, cursor[0])
      .map(({ command }) => command!.title)
      .filter((title) => title.startsWith("Why"));
  };
  expect([titles(), titles("paused"), titles("on"), titles("on", false)]).toEqual([
    ["Why? (sensor off)"],
    ["Why? (sensor paused)"],
    ["Why?"],
    [],
  ]);
});
