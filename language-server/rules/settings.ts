/** The severities that a project chooses, in `[tool.daglens.rules]` of its `pyproject.toml`. */
import { parse, TomlError } from "smol-toml";
import { listNames } from "../../common/model/config/describe.ts";
import { nearest } from "../../common/model/nearest.ts";
import type { Span } from "../../common/model/span.ts";
import { ancestors, childPath, parentPath } from "../../common/project/paths.ts";
import { didYouMean, type Finding } from "./core/finding.ts";
import { isRuleName, rules, severities, type RuleName, type Severity } from "./core/registry.ts";
import type { Sources } from "./core/sources.ts";

const levels = [...severities, "off"] as const;
type Level = (typeof levels)[number];

export class RuleSettings {
  /** What is wrong with the settings that have been read so far. */
  readonly findings: Finding[] = [];
  readonly #sources: Sources;
  readonly #byFolder = new Map<string, Map<RuleName, Level>>();

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  /** Undefined for a rule that is off. The nearest `pyproject.toml` that names the rule decides. */
  severityOf(rule: RuleName, file: string): Severity | undefined {
    const level =
      this.around(parentPath(file))
        .find((chosen) => chosen.has(rule))
        ?.get(rule) ?? rules[rule].severity;
    return level === "off" ? undefined : level;
  }

  /** Reads the settings of this folder and of each above it. */
  around(folder: string): Map<RuleName, Level>[] {
    return ancestors(folder).map((each) => {
      const chosen = this.#byFolder.get(each) ?? this.#read(childPath(each, "pyproject.toml"));
      this.#byFolder.set(each, chosen);
      return chosen;
    });
  }

  #read(file: string): Map<RuleName, Level> {
    const chosen = new Map<RuleName, Level>();
    for (const [name, written] of this.#entries(file)) {
      const level = levels.find((each) => each === written);
      if (isRuleName(name) && level) chosen.set(name, level);
      else if (isRuleName(name))
        this.#report(file, name, `The severity of \`${name}\` must be ${listNames(levels, "or")}.`);
      else
        this.#report(
          file,
          name,
          `No rule is named \`${name}\`.${didYouMean(nearest(name, Object.keys(rules)))}`,
        );
    }
    return chosen;
  }

  #entries(file: string): [string, unknown][] {
    const text = this.#sources.lines(file).join("\n");
    if (!text.includes("daglens")) return [];
    try {
      const { tool } = parse(text) as { tool?: { daglens?: { rules?: unknown } } };
      const table = tool?.daglens?.rules;
      return typeof table === "object" && table !== null ? Object.entries(table) : [];
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      const [cause = ""] = error.message.split("\n");
      this.#report(
        file,
        "daglens",
        `These settings are not used, because line ${error.line} cannot be read. ${cause}`,
      );
      return [];
    }
  }

  #report(file: string, word: string, message: string): void {
    const lines = this.#sources.lines(file);
    const line = Math.max(
      0,
      lines.findIndex((text) => text.includes(word)),
    );
    const character = Math.max(0, lines[line]?.indexOf(word) ?? 0);
    const span: Span = {
      file,
      start: { line, character },
      end: { line, character: character + word.length },
    };
    this.findings.push({ rule: "invalid-rule-setting", span, message });
  }
}
