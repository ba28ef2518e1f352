import { expect, test } from "vitest";
import type { Job, Op } from "../../common/model/graph.ts";
import type { Card } from "./diagram.ts";
import { opDiagram } from "./make-diagram.ts";
import { runOfJob } from "./run-of-job.ts";

const asset = (key: string) => ({ subject: { kind: "asset", node: { key } } }) as Card;

test("the button of a filtered job runs what is shown, and counts it", () => {
  const job = { kind: "assets", name: "nightly", assets: ["a", "b", "c"] } as Job;
  const folded = { subject: { kind: "folded", cards: [asset("c")] } } as Card;
  expect(runOfJob(job, [asset("a"), folded])).toEqual({
    text: "Run 2 assets",
    selection: { kind: "job", name: "nightly", assets: ["a", "c"] },
  });
  expect(runOfJob(job, undefined)).toEqual({
    text: "Run nightly",
    selection: { kind: "job", name: "nightly" },
  });
  const { cards } = opDiagram([{ name: "load" } as Op], []);
  expect(runOfJob({ ...job, kind: "ops" } as Job, cards)).toMatchObject({
    text: "Run 1 op",
    selection: { ops: ["load"] },
  });
});
