/**
 * Reads examples out of Markdown. Each `##` section is a project, and each fenced block a file:
 * `definitions.py`, `run.yaml` or `pyproject.toml` by its language, unless a path follows that.
 * A block marked `fixed` is what the quick fixes make of the block before it.
 */
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

export interface Example {
  title: string;
  /** With the markers taken out. */
  files: Record<string, string>;
  /** As `file:line severity [rule]`. */
  expected: string[];
  fixed: Record<string, string>;
}

const usualNames = { python: "definitions.py", yaml: "run.yaml", toml: "pyproject.toml" };
const marker = / +(?:#|--) (error|warning|info): (\[[\w-]+\])$/;
const entryPoint = '\n[tool.dagster]\nmodule_name = "definitions"\n';

export const pagesFolder = path.join(import.meta.dirname, "../../../docs/rules");
const spellingsFolder = path.join(import.meta.dirname, "spellings");

export function allExamples(): Example[] {
  return [pagesFolder, spellingsFolder].flatMap((folder) =>
    readdirSync(folder).flatMap((name) => examplesIn(path.join(folder, name))),
  );
}

export function examplesIn(page: string): Example[] {
  const [, ...sections] = readFileSync(page, "utf8").split(/^## /m);
  return sections.map((section) => {
    const title = `${path.basename(page, ".md")}: ${section.slice(0, section.indexOf("\n"))}`;
    const example: Example = { title, files: {}, expected: [], fixed: {} };
    let file = "";
    for (const [, language, label, code] of section.matchAll(/^```(\w+) ?(.*)\n([^]*?)^```/gm)) {
      const needsImport = language === "python" && !/^import dagster/m.test(code);
      const lines = `${needsImport ? "import dagster as dg\n" : ""}${code}`.split("\n");
      const text = lines.map((line) => line.replace(marker, "")).join("\n");
      if (label === "fixed") {
        example.fixed[file] = text;
        continue;
      }
      file = label || usualNames[language];
      example.files[file] = text;
      for (const [index, line] of lines.entries()) {
        const [, severity, rule] = marker.exec(line) ?? [];
        if (rule) example.expected.push(`${file}:${index + 1} ${severity} ${rule}`);
      }
    }
    example.files["pyproject.toml"] = (example.files["pyproject.toml"] ?? "") + entryPoint;
    return example;
  });
}
