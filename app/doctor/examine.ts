/**
 * The doctor: looks at all that a run depends on. Unless it is asked to load, it starts no runner,
 * writes nothing, and imports none of the user's code.
 */
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Discovery } from "../../common/project/declared.ts";
import {
  findingOf,
  type Checkup,
  type Finding,
  type Section,
} from "../../common/protocol/checkup.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import { disk } from "../../language-server/disk.ts";
import manifest from "../../package.json" with { type: "json" };
import { foldersOf } from "../../runner/client/folders.ts";
import { projectFolder } from "../../runner/client/project-folder.ts";
import { glibcProblemOf, glibcVersion, runnerNode } from "../../runner/client/system.ts";
import { loadedFinding, locationFinding, modulesOf } from "./locations.ts";
import { inspectPython } from "./probes.ts";
import { pythonFindings, uncheckedPython } from "./python.ts";
import { storeFindings } from "./store.ts";

export interface Examination {
  /** The folder that holds the bundles. */
  dist: string;
  folders: { folder: string; discovery: Discovery }[];
  runtimeOf(location: Pick<CodeLocation, "root" | "python">): Promise<Outcome<Runtime>>;
  /** `files` starts no interpreter, which a folder could bring along. `code` also loads. */
  depth: "files" | "python" | "code";
}

/** The locations that one worker would serve. A folder with no locations is one as well. */
interface Group {
  root: string;
  runtime: Outcome<Runtime>;
  locations: CodeLocation[];
}

export async function examine(examination: Examination): Promise<Checkup> {
  const inTurn = pLimit(availableParallelism());
  const sections = [machineSection(examination.dist)];
  for (const { folder, discovery } of examination.folders) {
    const groups = await groupsOf(examination, folder, discovery.locations);
    const examined = await inTurn.map(groups, (group) => groupSection(examination, group));
    examined[0]?.findings.unshift(...projectFindings(discovery));
    sections.push(...examined);
  }
  return { sections };
}

function machineSection(dist: string): Section {
  const node = runnerNode(dist);
  const glibc = glibcVersion();
  const system = `${process.platform} ${process.arch}${glibc ? `, glibc ${glibc}` : ""}`;
  const helper = node.ok && node.value !== process.execPath ? `, and ${node.value} for runs` : "";
  return {
    title: "This machine",
    findings: [
      findingOf("daglens", manifest.version),
      findingOf("node", process.versions.node + helper, node.ok ? undefined : node.problem),
      findingOf("system", system, node.ok ? glibcProblemOf(node.value) : undefined),
    ],
  };
}

function projectFindings({ locations, problems }: Discovery): Finding[] {
  const unread = problems.map(({ file, message }): Finding => {
    const cause = message.replace(/:?\n.*/s, "").replace(/\.$/, "");
    const advice = `It cannot be read, so the code locations that it names are missed: ${cause}.`;
    return { subject: "project", state: "error", found: file, message: advice };
  });
  if (locations.length > 0 || unread.length > 0) return unread;
  const message =
    "No Dagster definitions were found here. Write a definitions.py, or name your code in workspace.yaml or pyproject.toml.";
  return [{ subject: "location", state: "error", found: "none", message }];
}

async function groupsOf(
  examination: Examination,
  folder: string,
  locations: CodeLocation[],
): Promise<Group[]> {
  if (locations.length === 0) {
    return [{ root: folder, runtime: await examination.runtimeOf({ root: folder }), locations }];
  }
  const groups = new Map<string, Group>();
  for (const location of locations) {
    const runtime = await examination.runtimeOf(location);
    const key = JSON.stringify([location.root, runtime.ok && runtime.value.python]);
    const group = groups.get(key) ?? { root: location.root, runtime, locations: [] };
    groups.set(key, group);
    group.locations.push(location);
  }
  return [...groups.values()];
}

async function groupSection(
  { dist, depth }: Examination,
  { root, runtime, locations }: Group,
): Promise<Section> {
  const folders = foldersOf(root, projectFolder(root));
  const report =
    runtime.ok && depth !== "files"
      ? await inspectPython(dist, runtime.value, folders, modulesOf(locations))
      : undefined;
  const findings: Finding[] = [];
  for (const location of locations) {
    const finding = locationFinding(disk, location, report);
    const loads = depth === "code" && runtime.ok && report?.dagster?.kind === "ready";
    findings.push(
      loads && finding.state === "ok"
        ? await loadedFinding(dist, { location, runtime: runtime.value }, finding.found)
        : finding,
    );
  }
  const isOwn = runtime.ok && locations.some(({ python }) => python === runtime.value.python);
  findings.push(
    ...(runtime.ok && depth === "files"
      ? uncheckedPython(runtime.value.python)
      : pythonFindings(runtime, report, isOwn)),
    ...(await storeFindings(dist, root)),
  );
  return { title: root, root, findings };
}
