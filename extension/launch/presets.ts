/** Named run config, as plain YAML files that can be committed and passed to `--config`. */
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { existsSync } from "node:fs";
import { join, parse } from "node:path";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { Preset } from "../../common/protocol/webview.ts";
import { selectionSlug, type Target } from "./selection.ts";

const validName = /^[\p{L}\p{N}_][\p{L}\p{N}_ .-]{0,79}$/u;

export async function readPresets(target: Target): Promise<Preset[]> {
  const folder = folderOf(target);
  const entries = existsSync(folder) ? await readdir(folder, { withFileTypes: true }) : [];
  const files = entries.filter((entry) => entry.isFile() && /\.ya?ml$/.test(entry.name));
  const presets = files.map(async ({ name }) => ({
    name: parse(name).name,
    yaml: new TextDecoder().decode(await readFile(join(folder, name))),
  }));
  return (await Promise.all(presets)).sort((a, b) => a.name.localeCompare(b.name));
}

/** Replaces a preset of the same name, and returns them all. */
export async function savePreset(target: Target, preset: Preset): Promise<Outcome<Preset[]>> {
  const name = preset.name.trim();
  if (!validName.test(name)) {
    return refuse(
      "A preset's name is its file's name: use up to 80 letters, digits, spaces, dots, - and _.",
    );
  }
  const folder = folderOf(target);
  const shortForm = join(folder, `${name}.yml`);
  const file = existsSync(shortForm) ? shortForm : join(folder, `${name}.yaml`);
  try {
    await mkdir(folder, { recursive: true });
    await writeFile(file, preset.yaml);
  } catch (error) {
    return refuse(`The preset could not be saved. ${(error as Error).message}`);
  }
  return { ok: true, value: await readPresets(target) };
}

function folderOf({ location, selection }: Target): string {
  return join(location.root, ".daglens", "presets", selectionSlug(selection));
}

function refuse(message: string): Outcome<never> {
  return { ok: false, problem: { kind: "refused", message } };
}
