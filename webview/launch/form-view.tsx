import { useState, type ReactNode } from "react";
import { describeConstraints, describeType } from "../../common/model/config/describe.ts";
import { acceptedType } from "../../common/model/config/schema.ts";
import type { ConfigError } from "../../common/model/config/validate.ts";
import type { Json, JsonObject } from "../../common/model/json.ts";
import { Link } from "../parts/link.tsx";
import { Quoted } from "../parts/quoted.tsx";
import { Section } from "../parts/section.tsx";
import { Icon } from "../toolkit.tsx";
import { valueAt } from "./config-edit.ts";
import { FieldControl } from "./field-control.tsx";
import type { FormField, FormSection } from "./form-plan.ts";

interface FormProps {
  sections: FormSection[];
  config: JsonObject;
  errors: ConfigError[];
  onChange: (path: string[], value: Json | undefined, fault?: string) => void;
}

export function FormView({ sections, config, errors, onChange }: FormProps): ReactNode {
  const fields = sections.flatMap((section) => section.fields);
  // An error inside a list or a mapping belongs to the nearest field above it.
  const byField = Map.groupBy(errors, (error) =>
    fields.findLast(({ path }) => path.every((name, at) => name === error.path[at])),
  );
  const isSet = ({ path }: FormField): boolean => valueAt(config, path) !== undefined;
  const advanced = sections.filter((section) => section.advanced);
  // Drawn when first opened, and then kept, so that folding them loses no half-typed text.
  const [opened, setOpened] = useState(() => advanced.some(({ fields }) => fields.some(isSet)));
  const draw = ({ title, kind, fields }: FormSection): ReactNode => (
    <Section key={`${kind ?? ""} ${title}`} title={title} note={kind}>
      {fields.map((entry) => (
        <Field
          key={entry.label}
          entry={entry}
          value={valueAt(config, entry.path)}
          errors={byField.get(entry) ?? []}
          onChange={onChange}
        />
      ))}
    </Section>
  );
  return (
    <div className="sections">
      {byField.get(undefined)?.map((error) => (
        <div key={error.path.join("\n")} className="toolbar">
          <ErrorList errors={[error]} />
          {valueAt(config, error.path) !== undefined && (
            <Link onPress={() => onChange(error.path, undefined)}>Remove it</Link>
          )}
        </div>
      ))}
      {sections.filter((section) => !section.advanced).map(draw)}
      {advanced.length === sections.length && <p className="muted">This needs no config.</p>}
      {advanced.length > 0 && (
        <details open={opened} onToggle={() => setOpened(true)}>
          <summary>Resources, executor and loggers</summary>
          {opened && <div className="sections">{advanced.map(draw)}</div>}
        </details>
      )}
    </div>
  );
}

function Field(
  props: Pick<FormProps, "errors" | "onChange"> & { entry: FormField; value: Json | undefined },
): ReactNode {
  const { path, label, field, required } = props.entry;
  const limits = describeConstraints(field.constraints ?? {}).map((limit) =>
    limit.replace(/^be /, ""),
  );
  // An empty field that says "required" needs no error as well.
  const errors = props.errors.filter(
    (error) => !(required && error.missing && error.path.length <= path.length),
  );
  const type = acceptedType(field);
  const hint =
    type.kind === "enum" || type.kind === "selector"
      ? []
      : [describeType(type).replace(/, or null$/, ", or None"), ...limits];
  return (
    <div className="field" role="group" aria-label={label}>
      <div>
        <b>{label}</b>{" "}
        {required && (
          <span className="field-required" data-unset={props.value === undefined}>
            required
          </span>
        )}{" "}
        <span className="muted">
          <Quoted text={hint.join(" · ")} />
        </span>
      </div>
      {field.description && <p className="muted">{field.description}</p>}
      <FieldControl
        {...{ label, field }}
        value={props.value}
        invalid={errors.length > 0}
        onChange={(value, fault) => props.onChange(path, value, fault)}
      />
      <ErrorList
        errors={errors.map((error) => ({ ...error, path: error.path.slice(path.length) }))}
      />
    </div>
  );
}

export function ErrorList({ errors }: { errors: ConfigError[] }): ReactNode {
  return errors.map(({ path, message }, position) => (
    <p key={position} className="field-error" role="alert">
      <Icon name="error" tone="bad" />
      <span>
        {path.length > 0 && `${path.join(".")}: `}
        <Quoted text={message} />
      </span>
    </p>
  ));
}
