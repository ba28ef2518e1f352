/** Schemas that Dagster cannot build. */
import { checkConfig } from "../../../common/model/config/validate.ts";
import { isConfigClass, isResourceClass } from "../../analysis/config/annotations.ts";
import { classSchema, type ReadSchema } from "../../analysis/config/class-schema.ts";
import { partialResource } from "../../analysis/config/definition-config.ts";
import { shape } from "../../analysis/config/fields.ts";
import type { Call } from "../../analysis/evaluator/values.ts";
import { textOf } from "../../analysis/syntax/source.ts";
import { finding, type Finding } from "../core/finding.ts";
import type { Sources } from "../core/sources.ts";
import { replaceToken } from "./fixes.ts";

export function schemaMistakes(
  sources: Sources,
  { unsupported, legacyFields, defaults }: ReadSchema,
): Finding[] {
  const ofTypes = unsupported.map((at) => {
    const message = `Config cannot have the type \`${textOf(at)}\`. It takes strings, numbers, booleans, enums, lists, dicts and \`Config\` classes, so convert the value where it is used.`;
    return finding("invalid-config-schema", at, message);
  });
  const ofFields = legacyFields.map((at) =>
    finding(
      "invalid-config-schema",
      at,
      "A class takes Pydantic's `Field`, and this is Dagster's. Import it from `pydantic`.",
    ),
  );
  const ofDefaults = defaults.flatMap(({ field, value }) => {
    // Pydantic does not check a default, so only Dagster's view of the type counts.
    const type = shape([{ ...field, constraints: undefined }]);
    const entries = [{ key: { kind: "string", value: field.name } as const, value }];
    return checkConfig(type, { kind: "mapping", entries, complete: true }).flatMap(
      (fault): Finding[] => {
        const span = fault.value.span ?? field.span;
        const fix =
          fault.kind === "wrong-value"
            ? replaceToken(sources, fault.value, fault.replacement)
            : undefined;
        return span
          ? [
              {
                rule: "invalid-config-schema",
                span,
                message: `The default does not fit. ${fault.message}`,
                fix,
              },
            ]
          : [];
      },
    );
  });
  return [...ofTypes, ...ofFields, ...ofDefaults];
}

/** Dagster builds a resource's schema when the resource is made. */
export function resourceSchemaMistakes(sources: Sources, call: Call): Finding[] {
  const type = partialResource(call) ?? call.callee;
  return isConfigClass(type) && isResourceClass(type)
    ? schemaMistakes(sources, classSchema(type))
    : [];
}
