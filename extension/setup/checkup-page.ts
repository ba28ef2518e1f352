/** The doctor's report as Markdown. */
import { describeVerdict, subjectLabels } from "../../common/protocol/checkup.ts";
import type { Checkup, Finding, Section } from "../../common/protocol/checkup.ts";

const marks: Record<Finding["state"], string> = {
  ok: "✓ OK",
  error: "**✗ Error**",
  unchecked: "Skipped",
};

export function checkupPage(checkup: Checkup, isTrusted: boolean): string {
  const distrust = isTrusted
    ? ""
    : " No interpreter was started, because this folder is not trusted.";
  const sections = checkup.sections.map(sectionOf);
  return ["# Daglens setup", describeVerdict(checkup) + distrust, ...sections].join("\n\n");
}

function sectionOf({ title, findings }: Section): string {
  const rows = findings.map(({ subject, state, found, message }) => {
    const details = [found, message].filter((text) => text !== undefined).map(asText);
    const cells = [subjectLabels[subject], marks[state]].map((cell) => cell.replace(" ", "&nbsp;"));
    return `| ${cells.join(" | ")} | ${details.join("<br>")} |`;
  });
  return [`### ${asText(title)}`, "", "| Part | State | Found |", "| - | - | - |", ...rows].join(
    "\n",
  );
}

/** Names come from the user's files, and must not become links, images or table cells. */
function asText(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[!-/:-@[-`{-~]/g, "\\$&");
}
