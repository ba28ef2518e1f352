/** Asks which dynamic partitions to add or delete. */
import * as vscode from "vscode";
import { faultOfKey, type Addition, type DynamicSet } from "../../common/model/corrections.ts";
import { counted } from "../../common/model/counted.ts";
import { pickMany } from "../workbench/pick-many.ts";
import { withoutIcons, withoutLinks } from "../workbench/plain-text.ts";
import type { Ask } from "./asking.ts";

export async function askToAdd(ask: Ask, sets: DynamicSet[]): Promise<Addition | undefined> {
  const set = await pickSet(sets);
  if (!set) return undefined;
  const typed = await vscode.window.showInputBox({
    title: `Add a partition to ${set.name}`,
    prompt: withoutLinks(`The key of a new partition of ${usersOf(set)}`),
    validateInput: (text) => {
      const key = text.trim();
      const fault = set.keys.includes(key) ? "it exists already" : faultOfKey(key, set);
      return fault && `This cannot be added, since ${fault}.`;
    },
  });
  if (typed === undefined) return undefined;
  return ask("Adding a partition", (runner, site) =>
    runner.addPartitions({ ...site, set: set.name, keys: [typed.trim()] }),
  );
}

export async function pickSet(sets: DynamicSet[]): Promise<DynamicSet | undefined> {
  if (sets.length <= 1) return sets[0];
  const items = sets.map((set) => ({
    label: withoutIcons(set.name),
    description: counted(set.keys.length, "partition"),
    detail: withoutIcons(usersOf(set)),
    set,
  }));
  return (await vscode.window.showQuickPick(items, { title: "Dynamic partitions" }))?.set;
}

/** Offers the last key first. */
export async function pickKeys(title: string, keys: string[]): Promise<string[] | undefined> {
  const items = keys.map((key) => ({ label: withoutIcons(key), key })).reverse();
  return (await pickMany(title, items))?.map(({ key }) => key).reverse();
}

function usersOf({ assets, jobs }: DynamicSet): string {
  const [first, ...others] = [...assets, ...jobs];
  return others.length > 0 ? `${first} and ${others.length} more` : (first ?? "");
}
