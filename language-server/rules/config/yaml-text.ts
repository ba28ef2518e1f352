/** Reads a run config file, and finds the mistakes in its YAML that no schema would show. */
import { cachedBy } from "../../../common/collections.ts";
import { typeAt } from "../../../common/model/config/schema.ts";
import { keyName, type ConfigValue } from "../../../common/model/config/value.ts";
import { readYamlTree, type YamlTree } from "../../../common/model/config/yaml-tree.ts";
import type { Source } from "../../analysis/syntax/source.ts";
import type { Finding } from "../core/finding.ts";
import { placesIn, type ConfigSite } from "./site.ts";

export const yamlTreeOf = cachedBy(({ file, text }: Source): YamlTree => readYamlTree(file, text));

/** A text that does not parse gets one message, and none about what it might have meant. */
export function readableValue({ value, fault }: YamlTree): ConfigValue {
  return fault ? { kind: "unknown" } : value;
}

export function checkYamlSyntax({ fault, repeatedKeys }: YamlTree): Finding[] {
  if (fault) return [{ rule: "invalid-yaml", span: fault.span, message: fault.message }];
  return repeatedKeys.flatMap(({ first, again }): Finding[] => {
    if (!first.span || !again.span) return [];
    const message = `\`${keyName(again)}\` is already set on line ${first.span.start.line + 1}, and that value is silently dropped.`;
    const related = [{ span: first.span, message: "The dropped value" }];
    return [{ rule: "repeated-yaml-key", span: again.span, message, related }];
  });
}

/** Where a number is not wanted at all, the validator has already said so. */
export function checkYamlNumbers(site: ConfigSite): Finding[] {
  return placesIn(site.value).flatMap(({ path, value }): Finding[] => {
    const { unquoted, span } = value;
    if (!span || !unquoted || (value.kind !== "int" && value.kind !== "float")) return [];
    const isOctal = value.kind === "int" && /^[-+]?0\d/.test(unquoted);
    if (!(isOctal && Math.abs(value.value) > 7) && !unquoted.includes(":")) return [];

    const declared = typeAt(site.type, path);
    const type = declared?.kind === "nullable" ? declared.of : declared;
    const wantsNumber =
      type && "scalar" in type && (type.scalar === "int" || type.scalar === "float");
    if (!wantsNumber && type && type.kind !== "any") return [];

    const cause = isOctal ? "a leading zero means base 8" : "colons mean base 60";
    const decimal = unquoted.replace(/^([-+]?)0+/, "$1");
    const text = wantsNumber ? (isOctal ? decimal : `${value.value}`) : JSON.stringify(unquoted);
    const message = `YAML reads ${unquoted} as ${value.value}, since ${cause}. Write ${text}.`;
    const fix = { title: `Change to ${text}`, edits: [{ span, text }] };
    return [{ rule: "misread-yaml-number", span, message, fix }];
  });
}
