/** Whether a code location's code is there and, if the doctor is asked, whether it loads. */
import { relative } from "node:path";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { counted } from "../../common/model/counted.ts";
import { hasSource } from "../../common/project/declared.ts";
import type { FileSystem } from "../../common/project/file-system.ts";
import { findingOf, type Finding } from "../../common/protocol/checkup.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import { openSession } from "../connection/session.ts";
import type { PythonReport } from "./probes.ts";

export function modulesOf(locations: CodeLocation[]): string[] {
  return locations.flatMap(({ target }) => (target.kind === "file" ? [] : target.name));
}

export function locationFinding(
  files: FileSystem,
  { name, root, workingDirectory, target }: CodeLocation,
  report: PythonReport | undefined,
): Finding {
  const source = target.kind === "file" ? relative(root, target.path) : target.name;
  const found = source === name ? name : `${name} (${source})`;
  const finding = findingOf("location", found);
  if (hasSource(files, workingDirectory, target)) return finding;
  if (target.kind === "file") {
    const message = `${target.path} does not exist. Restore it, or correct the path that names it.`;
    return { ...finding, state: "error", message };
  }
  if (report?.installed.includes(target.name)) return finding;
  const absent = `${target.name} is not in ${workingDirectory}`;
  if (!report)
    return { ...finding, state: "unchecked", message: `${absent}. It may be installed.` };
  const message = `${absent}, and is not installed. Install the project (pip install -e .), or correct the name.`;
  return { ...finding, state: "error", message };
}

export async function loadedFinding(dist: string, site: Site, found: string): Promise<Finding> {
  const runner = await openSession({ root: site.location.root, dist, env: site.runtime.env });
  if (!runner.ok) return findingOf("location", found, runner.problem);
  const loaded = await runner.value.calls.load(site).finally(() => runner.value.dispose());
  if (!loaded.ok) return findingOf("location", found, loaded.problem);
  const { assets, jobs } = loaded.value;
  const contents = `${counted(assets.length, "asset")} and ${counted(jobs.length, "job")}`;
  return { ...findingOf("location", found), message: `It loads, with ${contents}.` };
}
