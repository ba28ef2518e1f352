/** The partition and config that each selection was last launched with, for windows and terminals alike. */
import { hash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import * as z from "zod/mini";
import { uniqueBy } from "../../common/collections.ts";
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

/** A file's name is a digest, so the file also says which selection it is for. */
const Stored = z.extend(Choices, {
  of: z.optional(z.object({ isJob: z.boolean(), name: z.string() })),
});

export function rememberedChoices(target: Target): Choices {
  return choicesOf(subjectOf(target));
}

export function choicesOf(subject: Remembered): Choices {
  const file = fileOf(subject);
  return existsSync(file) ? Choices.parse(storedIn(file)) : {};
}

/** The selections that have choices. Those that an older release stored are found only if `likely`. */
export function rememberedIn(location: CodeLocation, likely: Remembered[]): Remembered[] {
  const folder = folderOf(location.root);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const files = names.filter((name) => name.endsWith(".json")).map((name) => join(folder, name));
  const stated = files.flatMap((file) => {
    try {
      const { of } = storedIn(file);
      return of ? { location, ...of } : [];
    } catch {
      // Only a launch of that selection has reason to complain of it.
      return [];
    }
  });
  return uniqueBy([...stated, ...likely], fileOf).filter((each) => files.includes(fileOf(each)));
}

export function forgetChoices(subject: Remembered): void {
  rmSync(fileOf(subject), { force: true });
}

function storedIn(file: string): z.infer<typeof Stored> {
  return Stored.parse(JSON.parse(readFileSync(file, "utf8")));
}

/** A config file says all that its run should have, and takes no part in the memory. */
export function rememberChoices({ partition, config, configFiles, ...target }: RunSpec): void {
  if (!configFiles) storeChoices(subjectOf(target), { partition, config });
}

export function storeChoices(subject: Remembered, choices: Choices): void {
  const file = fileOf(subject);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const of = { isJob: subject.isJob, name: subject.name };
  writeFileSync(`${file}.${process.pid}`, JSON.stringify({ ...choices, of }));
  renameSync(`${file}.${process.pid}`, file);
}

function subjectOf({ location, selection }: Target): Remembered {
  return { location, isJob: selection.kind === "job", name: selectionName(selection) };
}

/** It lies outside the repository, and its name holds no path, so that it follows a moved project. */
function fileOf({ location: { root, target, attribute }, isJob, name }: Remembered): string {
  const source = target.kind === "file" ? relative(root, target.path) : target.name;
  const id = hash("sha256", JSON.stringify([source, attribute, isJob, name]));
  return join(folderOf(root), `${id}.json`);
}

const folderOf = (root: string): string => join(projectFolder(root), "remembered");
