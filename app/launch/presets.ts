/** Named run config, as plain YAML files that can be committed and passed to `--config`. */
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import { presetsFolder } from "../../common/project/presets-folder.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import { refusedOutcome, type Outcome } from "../../common/protocol/problem.ts";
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
  if (!validName.test(name)) return refusedOutcome("invalid-preset-name");
  const file = presetFile(target, name);
  try {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, preset.yaml);
  } catch (error) {
    return refusedOutcome("preset-not-saved", { cause: (error as Error).message });
  }
  return { ok: true, value: await readPresets(target) };
}

/** Refuses a name that no preset of the selection has. */
export async function existingPresetFile(target: Target, name: string): Promise<string> {
  const choices = (await readPresets(target)).map((preset) => preset.name);
  if (choices.includes(name)) return presetFile(target, name);
  throw refusal(
    "unknown-saved-preset",
    { name, folder: folderOf(target) },
    { given: name, choices },
  );
}

function presetFile(target: Target, name: string): string {
  const shortForm = join(folderOf(target), `${name}.yml`);
  return existsSync(shortForm) ? shortForm : join(folderOf(target), `${name}.yaml`);
}

function folderOf({ location, selection }: Target): string {
  return join(presetsFolder(location.root), selectionSlug(selection));
}
