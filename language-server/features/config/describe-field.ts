/** A field as Markdown, for hovers and completion items. */
import { describeConstraints, describeType } from "../../../common/model/config/describe.ts";
import { acceptedType, type ConfigField } from "../../../common/model/config/schema.ts";
import { code, prose } from "../core/markdown.ts";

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
  const paragraphs = [`${code(name)}: ${describeType(acceptedType(field))}`, facts.join(" ")];
  return [...paragraphs, prose(description)].filter(Boolean).join("\n\n");
}
