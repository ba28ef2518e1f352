import { counted } from "../../common/model/counted.ts";
import type { Job } from "../../common/model/graph.ts";
import type { Selection } from "../../common/model/run.ts";
import { membersOf, type Card } from "./diagram.ts";

/** The part of a job that these cards stand for, or else all of it, with its button's words. */
export function runOfJob(
  job: Job,
  cards: Card[] | undefined,
): { text: string; selection: Selection & { kind: "job" } } {
  const whole = { kind: "job", name: job.name } as const;
  if (!cards) return { text: `Run ${job.name}`, selection: whole };
  const subjects = cards.flatMap(membersOf).map(({ subject }) => subject);
  if (job.kind === "ops") {
    const ops = subjects.flatMap((subject) => (subject.kind === "op" ? subject.op.name : []));
    return { text: `Run ${counted(ops.length, "op")}`, selection: { ...whole, ops } };
  }
  const assets = subjects.flatMap((subject) => (subject.kind === "asset" ? subject.node.key : []));
  return { text: `Run ${counted(assets.length, "asset")}`, selection: { ...whole, assets } };
}
