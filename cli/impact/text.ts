import stringWidth from "string-width";
import { summarizeImpact, type Impact } from "../../common/model/impact.ts";
import { sectionsOf, type Section } from "../../common/model/impact-sections.ts";
import { colors } from "../terminal/colors.ts";
import { onOneLine, shortCommit } from "./words.ts";

// One long name must not push all reasons off the screen.
const maxNameColumn = 40;

export function impactAsText(impact: Impact): string {
  const heading = `Compared with ${impact.base.revision} at ${shortCommit(impact)}: ${summarizeImpact(impact)}.`;
  return [heading, ...sectionsOf(impact).map(sectionAsText)].join("\n\n");
}

function sectionAsText({ title, rows }: Section): string {
  const measured = rows.map(({ name, notes }) => {
    const shown = onOneLine(name);
    return { name: shown, width: stringWidth(shown), notes: notes.map(onOneLine) };
  });
  const column = measured.reduce(
    (widest, { width }) => (width > maxNameColumn ? widest : Math.max(widest, width)),
    0,
  );
  const indent = `\n${" ".repeat(column + 4)}`;
  const lines = measured.map(({ name, width, notes }) => {
    const gap = width > column ? indent : " ".repeat(column - width + 2);
    return `  ${name}${gap}${colors.dim(notes.join(indent))}`;
  });
  return [colors.bold(title), ...lines].join("\n");
}
