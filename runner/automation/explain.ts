/** Evaluates an asset's condition as its sensor's next tick would, and stores nothing. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { sentenceFor } from "../../common/model/condition-words.ts";
import type { Explanation } from "../../common/model/explanation.ts";
import { errorHeadline, userFrame } from "../../common/model/python-error.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import type { Project } from "../project/project.ts";
import { TriggerStore } from "../store/trigger-store.ts";
import { describeTrigger, memoryOf } from "./evaluate.ts";
import type { Tickers } from "./tickers.ts";

export function explain(
  project: Project,
  tickers: Tickers,
  { asset, partition, ...site }: Site & { asset: AssetKey; partition?: string },
): Promise<Explanation> {
  return project.withDefinitions(site, async (definitions, _, instance) => {
    const name = await definitions.call("conditionSensor", { asset });
    const trigger = { location: site.location, kind: "sensor", name } as const;
    const store = new TriggerStore(instance.history.database, trigger);
    const at = Date.now();
    const facts = await describeTrigger(definitions, trigger, at);
    const { cursor } = memoryOf(store.record, facts);
    const { notices, ...surroundings } = await tickers.surroundings(instance, site);
    const question = { asset, partition, time: at, cursor, ...surroundings };
    const answer = await definitions.call("explainCondition", question);
    if ("error" in answer) {
      const frame = userFrame(answer.error);
      const place = frame ? ` at ${frame.file}:${frame.line}` : "";
      throw refusal("condition-failed", { name, place, cause: errorHeadline(answer.error) });
    }
    const { tree, latest } = answer;
    const subject = partition === undefined ? asset : `${asset} ${partition}`;
    const state = facts.daemon.active ? "on" : tickers.status(store).state;
    const sentence = sentenceFor(subject, tree, at, latest);
    return { asset, partition, at, sensor: { name, state }, sentence, tree, notices };
  });
}
