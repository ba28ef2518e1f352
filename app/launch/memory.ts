/** The partition and config that each selection was last launched with, for windows and terminals alike. */
import { hash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import * as z from "zod/mini";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { RunSpec } from "../../common/model/run.ts";
import { projectFolder } from "../../runner/client/project-folder.ts";
import { selectionName, type Target } from "./selection.ts";

export const Choices = z.pick(RunSpec, { partition: true, config: true });
export type Choices = z.infer<typeof Choices>;

/** A selection by its name alone. */
export interface Remembered {
  location: CodeLocation;
  isJob: boolean;
  name: string;
}

export function rememberedChoices(target: Target): Choices {
  const file = fileOf(subjectOf(target));
  return existsSync(file) ? Choices.parse(JSON.parse(readFileSync(file, "utf8"))) : {};
}

/** A config file says all that its run should have, and takes no part in the memory. */
export function rememberChoices({ partition, config, configFiles, ...target }: RunSpec): void {
  if (!configFiles) storeChoices(subjectOf(target), { partition, config });
}

export function storeChoices(subject: Remembered, choices: Choices): void {
  const file = fileOf(subject);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.${process.pid}`, JSON.stringify(choices));
  renameSync(`${file}.${process.pid}`, file);
}

function subjectOf({ location, selection }: Target): Remembered {
  return { location, isJob: selection.kind === "job", name: selectionName(selection) };
}

/** It lies outside the repository, and its name holds no path, so that it follows a moved project. */
function fileOf({ location: { root, target, attribute }, isJob, name }: Remembered): string {
  const source = target.kind === "file" ? relative(root, target.path) : target.name;
  const id = hash("sha256", JSON.stringify([source, attribute, isJob, name]));
  return join(projectFolder(root), "remembered", `${id}.json`);
}
