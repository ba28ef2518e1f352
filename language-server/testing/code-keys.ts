import { expect } from "vitest";
import { codeChanges, describeCodeChange, type CodeKeys } from "../../common/model/code-key.ts";
import { dedent } from "../analysis/syntax/strings.ts";
import { root, workspaceOf } from "./workspace.ts";

export type Files = Record<string, string>;

/** Replaces a text in whichever file has it, and lists the assets whose keys that must change. */
export type Edit = [old: string, fresh: string, changed: string];

/** `defs.py` imports Dagster, and its assets are the location's unless it has a `Definitions`. */
export function projectOf(files: Files): Files {
  const entries = Object.entries(files).map(([name, text]) => [
    name,
    (name === "defs.py" ? "import dagster as dg\n" : "") + dedent(text),
  ]);
  const project = '[tool.dagster]\nmodule_name = "defs"\n';
  return { "pyproject.toml": project, ...Object.fromEntries(entries) };
}

export async function keysOf(files: Files, variables: Record<string, string> = {}) {
  return (await workspaceOf(projectOf(files), variables)).locations[0]!.codeKeys();
}

const hashesOf = ({ assets }: CodeKeys) => [...assets].map(([key, { hash }]) => [key, hash]);

/** Tries each edit by itself, both as the user types it and on a fresh start. It gives the reasons. */
export async function checkEdits(given: Files, ...edits: Edit[]) {
  const files = projectOf(given);
  const workspace = await workspaceOf(files);
  const before = workspace.locations[0]!.codeKeys();
  const reasons: string[][] = [];
  for (const [old, fresh, changed] of edits) {
    const holders = Object.keys(files).filter((name) => files[name]!.includes(old));
    expect(holders, `the files with ${old}`).toHaveLength(1);
    const [name = ""] = holders;
    const text = files[name]!.replace(old, () => fresh);
    workspace.setText(`${root}/${name}`, text);
    const now = workspace.locations[0]!.codeKeys();
    const changes = [...before.assets].map(([key, was]) => ({
      key,
      changes: codeChanges(was, now.assets.get(key) ?? now.unread),
    }));
    const keys = changes.flatMap((each) => (each.changes.length > 0 ? each.key : []));
    expect.soft(keys.sort().join(" "), `${old} → ${fresh}`).toBe(changed);
    reasons.push([...new Set(changes.flatMap((each) => each.changes.map(describeCodeChange)))]);
    if (!workspace.isBroken(`${root}/${name}`)) {
      const cold = (await workspaceOf({ ...files, [name]: text })).locations[0]!.codeKeys();
      expect(hashesOf(now)).toEqual(hashesOf(cold));
    }
    workspace.setText(`${root}/${name}`, undefined);
    expect(hashesOf(workspace.locations[0]!.codeKeys())).toEqual(hashesOf(before));
  }
  return reasons;
}
