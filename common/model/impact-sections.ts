/** What the terminal, a comment and the graph all list, in one order and in the same words. */
import { assetChanges, type AssetChange, type Impact, type Touched } from "./impact.ts";

export interface Section {
  title: string;
  rows: { name: string; notes: string[] }[];
}

const titles: Record<AssetChange, string> = {
  added: "Added",
  removed: "Removed",
  changed: "Changed",
  downstream: "Downstream",
  unknown: "Unknown",
  adjusted: "Adjusted",
};

export function sectionsOf(impact: Impact): Section[] {
  const touched = (title: string, all: Touched[]): Section => ({
    title,
    rows: all.map(({ name, location, change, reasons }) => ({
      name: location === undefined ? name : `${name} (${location})`,
      notes: [[change, reasons[0]].filter(Boolean).join(": "), ...reasons.slice(1)],
    })),
  });
  const sections = [
    {
      title: "Warnings",
      rows: impact.warnings.map(({ asset, text }) => ({ name: asset, notes: [text] })),
    },
    ...assetChanges.map((change) => ({
      title: titles[change],
      rows: impact[change].map((name) => ({
        name,
        notes: impact.reasons[name]?.map(({ text }) => text) ?? [],
      })),
    })),
    touched("Jobs", impact.jobs),
    touched("Schedules", impact.schedules),
    touched("Sensors", impact.sensors),
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}
