/** Turns the validator's verdict on one site into findings: which token to mark, and the fix. */
import { scaffoldFields } from "../../../common/model/config/scaffold.ts";
import { checkConfig, type ConfigFinding } from "../../../common/model/config/validate.ts";
import type { Span } from "../../../common/model/span.ts";
import type { Finding, Fix } from "../core/finding.ts";
import type { RuleName } from "../core/registry.ts";
import type { Sources } from "../core/sources.ts";
import { insertInBrackets, insertMissing, replaceToken } from "./fixes.ts";
import type { ConfigSite } from "./site.ts";

const ruleNames: Record<ConfigFinding["kind"], RuleName> = {
  "unknown-field": "unknown-config-field",
  "missing-fields": "missing-config-field",
  "wrong-key": "invalid-config-value",
  "wrong-value": "invalid-config-value",
  "wrong-choice": "invalid-config-value",
  "broken-constraint": "broken-config-constraint",
};

export function checkSite(sources: Sources, site: ConfigSite): Finding[] {
  const faults = checkConfig(site.type, site.value).filter(
    ({ kind, path }) => kind !== "missing-fields" || path.length >= (site.completeFromDepth ?? 0),
  );
  const insertAll = insertAllMissing(sources, site, faults);
  return faults.map((fault) => {
    const isDropped =
      site.dropsUnknownKeys && fault.kind === "unknown-field" && !fault.meant?.required;
    return {
      rule: isDropped ? "ignored-config-argument" : ruleNames[fault.kind],
      span: markedSpan(fault) ?? site.span,
      message: isDropped
        ? `${fault.message} As it is, the value is silently dropped.`
        : fault.message,
      fix: fault.kind === "missing-fields" ? insertAll : replacementFix(sources, fault),
    };
  });
}

function markedSpan({ kind, key, value }: ConfigFinding): Span | undefined {
  switch (kind) {
    case "missing-fields":
    case "wrong-choice":
      return key?.span;
    case "unknown-field":
    case "wrong-key":
      return key?.span ?? value.span;
    default: {
      // A value that is blank, spread over lines or defined elsewhere is found by its key.
      const isCollection = value.kind === "list" || value.kind === "mapping";
      const isBeside =
        value.span?.file === key?.span?.file && value.span?.end.line === key?.span?.end.line;
      const isToken = value.unquoted !== "" && (isBeside || !isCollection);
      return (isToken ? value.span : key?.span) ?? key?.span ?? value.span;
    }
  }
}

function replacementFix(sources: Sources, fault: ConfigFinding): Fix | undefined {
  if (!("replacement" in fault)) return undefined;
  const token = fault.kind === "wrong-value" ? fault.value : fault.key;
  return token && replaceToken(sources, token, fault.replacement);
}

function insertAllMissing(
  sources: Sources,
  site: ConfigSite,
  faults: ConfigFinding[],
): Fix | undefined {
  const missing = faults.filter((fault) => fault.kind === "missing-fields");
  // Where an inner and an outer mapping end together, the inner one's fields have to come first.
  const edits = missing.toReversed().flatMap((fault) => {
    const edit = site.bareCall
      ? insertInBrackets(sources, site.bareCall, { run_config: scaffoldFields(fault.fields) })
      : insertMissing(sources, fault, site.yamlFiles?.at(-1));
    return edit ?? [];
  });
  return edits.length > 0 ? { title: "Insert all missing fields", edits } : undefined;
}
