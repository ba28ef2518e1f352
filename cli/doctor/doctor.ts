/** The work of `daglens doctor`. */
import { resolve } from "node:path";
import { examine } from "../../app/doctor/examine.ts";
import {
  describeVerdict,
  isHealthy,
  subjectLabels,
  type Checkup,
  type Finding,
} from "../../common/protocol/checkup.ts";
import { exitCodes } from "../exit.ts";
import type { ProjectFlags } from "../flags/project.ts";
import { findLocations } from "../locations.ts";
import { findRuntime } from "../runner.ts";
import { colors } from "../terminal/colors.ts";
import { printJson } from "../terminal/print.ts";

export interface DoctorFlags extends ProjectFlags {
  load?: boolean;
  filesOnly?: boolean;
  json?: boolean;
}

const marks: Record<Finding["state"], string> = {
  ok: colors.green("✓"),
  error: colors.red("✗"),
  unchecked: colors.dim("-"),
};
const labelWidth = Math.max(...Object.values(subjectLabels).map(({ length }) => length));

export async function showCheckup(folder: string, flags: DoctorFlags): Promise<void> {
  const checkup = await examine({
    dist: import.meta.dirname,
    folders: [{ folder: resolve(folder), discovery: await findLocations(flags, folder) }],
    runtimeOf: (location) => findRuntime(location, flags),
    depth: flags.load ? "code" : flags.filesOnly ? "files" : "python",
  });
  const healthy = isHealthy(checkup);
  if (flags.json) printJson({ healthy, ...checkup });
  else console.log(asText(checkup));
  if (!healthy) process.exitCode = exitCodes.failure;
}

function asText(checkup: Checkup): string {
  const sections = checkup.sections.map(({ title, findings }) =>
    [colors.bold(title), ...findings.flatMap(linesOf)].join("\n"),
  );
  return [...sections, describeVerdict(checkup)].join("\n\n");
}

function linesOf({ subject, state, found, message }: Finding): string[] {
  const headline = `  ${marks[state]} ${subjectLabels[subject].padEnd(labelWidth)}  ${found}`;
  if (message === undefined) return [headline];
  return [headline, " ".repeat(labelWidth + 6) + (state === "ok" ? colors.dim(message) : message)];
}
