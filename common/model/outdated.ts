/** Why an asset's data is no longer what a run would give, in the same words everywhere. */
import type { AssetKey } from "./asset-key.ts";
import { describeCodeChange, type CodeChange } from "./code-key.ts";

/** A reason that lies with the asset itself. */
export type Cause =
  /** The first few changes, whose files are relative to `root`. With none, the code is not known. */
  | { reason: "code"; root: string; changes: CodeChange[]; more?: number }
  /** A config file that it ran with says something else for it now. */
  | { reason: "config"; root: string; file: string }
  | { reason: "input"; upstream: AssetKey; change: "rebuilt" | "added" | "removed" };

/** An ancestor is the one at which the trouble starts, however far up that is. */
export type Outdated = Cause | { reason: "ancestor"; upstream: AssetKey; cause: Cause };

/** By key index. A partition that is fresh, or was never built, has no entry. */
export type Verdicts = readonly (Outdated | undefined)[];

/** The partitions that are outdated for one reason, as spans of key indexes with both ends included. */
export interface SharedReason {
  outdated: Outdated;
  spans: [first: number, last: number][];
}

/** `line` counts from 0. */
export interface EditedPlace {
  file: string;
  line: number;
}

export function sharedReasons(verdicts: Verdicts): SharedReason[] {
  const [byObject, byText] = [new Map<Outdated, SharedReason>(), new Map<string, SharedReason>()];
  const entryOf = (outdated: Outdated): SharedReason => {
    const text = JSON.stringify(outdated);
    const entry = byText.get(text) ?? { outdated, spans: [] };
    byText.set(text, entry);
    byObject.set(outdated, entry);
    return entry;
  };
  verdicts.forEach((outdated, index) => {
    if (!outdated) return;
    const { spans } = byObject.get(outdated) ?? entryOf(outdated);
    const last = spans.at(-1);
    if (last?.[1] === index - 1) last[1] = index;
    else spans.push([index, index]);
  });
  return [...byText.values()];
}

export function covers({ spans }: SharedReason, index: number): boolean {
  return spans.some(([first, last]) => first <= index && index <= last);
}

/** Short enough for a lens or a card. */
export function describeOutdated(outdated: Outdated): string {
  switch (outdated.reason) {
    case "code": {
      const [first, ...others] = outdated.changes;
      const more = others.length + (outdated.more ?? 0);
      if (!first) return "its code may have changed";
      return describeCodeChange(first) + (more > 0 ? `, and ${more} more` : "");
    }
    case "config":
      return `its config in ${outdated.file} was edited`;
    case "input":
      return `${outdated.upstream} ${inputChanges[outdated.change]}`;
    case "ancestor":
      return `${outdated.upstream} is outdated`;
  }
}

const inputChanges = {
  rebuilt: "is newer",
  added: "is a new input",
  removed: "is no longer an input",
};

/** With an ancestor's own reason. */
export function explainOutdated(outdated: Outdated): string {
  const words = describeOutdated(outdated);
  return outdated.reason === "ancestor" ? `${words} (${describeOutdated(outdated.cause)})` : words;
}

export function causeOf(outdated: Outdated): Cause {
  return outdated.reason === "ancestor" ? outdated.cause : outdated;
}

/** The edit that it all starts from. */
export function editedPlace(outdated: Outdated): EditedPlace | undefined {
  const cause = causeOf(outdated);
  if (cause.reason === "input") return undefined;
  if (cause.reason === "config") return { file: `${cause.root}/${cause.file}`, line: 0 };
  return cause.changes[0] && placeOfChange(cause.root, cause.changes[0]);
}

/** A part that is no longer used may be gone, so it has no place. */
export function placeOfChange(root: string, { change, part }: CodeChange): EditedPlace | undefined {
  return change === "removed" ? undefined : { file: `${root}/${part.file}`, line: part.line };
}
