/** A field as Markdown, for hovers and completion items. */
import { describeConstraints, describeType } from "../../../common/model/config/describe.ts";
import type { ConfigField, ConfigType } from "../../../common/model/config/schema.ts";
import { code, prose } from "../core/markdown.ts";

/** The type that a value really has to have, where Dagster alone would take null too. */
export function effectiveType({ type, constraints }: ConfigField): ConfigType {
  return constraints?.notNull && type.kind === "nullable" ? type.of : type;
}

export function describeField(field: ConfigField): string {
  const { name, required, description, constraints = {} } = field;
  const limits = describeConstraints(constraints);
  const facts = [
    required
      ? "Required."
      : field.default === undefined
        ? "Optional."
        : `Default: ${code(JSON.stringify(field.default))}.`,
    ...(limits.length > 0 ? [`Must ${limits.join(" and ")}.`] : []),
  ];
  const paragraphs = [`${code(name)}: ${describeType(effectiveType(field))}`, facts.join(" ")];
  return [...paragraphs, prose(description)].filter(Boolean).join("\n\n");
}
