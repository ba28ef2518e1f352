/** The control for one config value, chosen by its type. An empty control leaves the value unset. */
import { useState, type ReactNode } from "react";
import { scaffoldConfig } from "../../common/model/config/scaffold.ts";
import {
  acceptedType,
  type ConfigField,
  type ConfigType,
  type Scalar,
} from "../../common/model/config/schema.ts";
import { parseConfigYaml, writeConfigYaml } from "../../common/model/config/yaml.ts";
import { isMapping } from "../../common/model/exact-numbers.ts";
import type { Json } from "../../common/model/json.ts";
import { Dropdown, IconButton, TextArea, TextField } from "../toolkit.tsx";
import { valueAt } from "./config-edit.ts";
import { fieldText, fieldValue } from "./field-text.ts";

interface ControlProps {
  label: string;
  field: ConfigField;
  value: Json | undefined;
  invalid: boolean;
  /** A `fault` says why what is typed is no value at all. */
  onChange: (value: Json | undefined, fault?: string) => void;
}

export function FieldControl(props: ControlProps): ReactNode {
  const type = acceptedType(props.field);
  const inner = type.kind === "nullable" ? type.of : type;
  const orNull = type.kind === "nullable" ? [null] : [];
  if (type.kind === "selector") return <SelectorControl {...props} type={type} />;
  if (inner.kind === "enum")
    return <ChoiceControl {...props} choices={[...inner.values, ...orNull]} />;
  if (inner.kind !== "scalar") return <YamlControl {...props} />;
  if (inner.scalar === "bool" && !isMapping(props.value))
    return <ChoiceControl {...props} choices={[true, false, ...orNull]} />;
  return <ScalarControl {...props} scalar={inner.scalar} fromEnv={inner.fromEnv} />;
}

function ChoiceControl(props: ControlProps & { choices: Json[] }): ReactNode {
  const { value, field } = props;
  // A remembered value that is no longer a choice stays in view, beside its error.
  const choices =
    value === undefined || props.choices.includes(value)
      ? props.choices
      : [...props.choices, value];
  return (
    <Dropdown
      label={props.label}
      invalid={props.invalid}
      value={value === undefined ? "" : String(choices.indexOf(value))}
      options={[
        { value: "", text: field.default === undefined ? "Choose…" : describeDefault(field) },
        ...choices.map((choice, position) => ({
          value: String(position),
          text: fieldText(choice),
        })),
      ]}
      onChange={(position) =>
        props.onChange(position === "" ? undefined : choices[Number(position)])
      }
    />
  );
}

function SelectorControl(
  props: ControlProps & { type: ConfigType & { kind: "selector" } },
): ReactNode {
  const { fields } = props.type;
  const chosen = (value: Json | undefined): string | undefined =>
    isMapping(value) ? Object.keys(value)[0] : undefined;
  const choose = (name: Json | undefined): void => {
    const type = fields.find((field) => field.name === name)?.type;
    if (!type || typeof name !== "string") return props.onChange(undefined);
    props.onChange({ [name]: type.kind === "shape" ? {} : scaffoldConfig(type) });
  };
  return (
    <ChoiceControl
      {...props}
      field={{ ...props.field, default: chosen(props.field.default) }}
      value={chosen(props.value)}
      choices={fields.map(({ name }) => name)}
      onChange={choose}
    />
  );
}

function ScalarControl(props: ControlProps & { scalar: Scalar; fromEnv: boolean }): ReactNode {
  const { label, invalid, value, onChange } = props;
  const variable = valueAt(value, ["env"]);
  const [fromEnv, setFromEnv] = useState(variable !== undefined);
  // The text is kept as typed, since "1." and "-" are on their way to being numbers.
  const [text, setText] = useState(value === undefined ? "" : fieldText(variable ?? value));
  const type = (typed: string): void => {
    setText(typed);
    if (typed === "") onChange(undefined);
    else onChange(fromEnv ? { env: typed } : fieldValue(props.scalar, typed));
  };
  const placeholder = fromEnv ? "Name of an environment variable" : describeDefault(props.field);
  // A one-line field would drop the line breaks of a query at the first keystroke.
  const [multiline] = useState(text.includes("\n"));
  const control = { label, invalid, placeholder, value: text, onChange: type };
  return (
    <div className="toolbar">
      {multiline ? (
        <TextArea {...control} rows={4} />
      ) : (
        <TextField {...control} icon={fromEnv ? "symbol-variable" : undefined} />
      )}
      {props.fromEnv && (
        <IconButton
          icon={fromEnv ? "edit" : "symbol-variable"}
          label={fromEnv ? `Type a value for ${label}` : `Read ${label} from the environment`}
          onPress={() => {
            setFromEnv(!fromEnv);
            type("");
          }}
        />
      )}
    </div>
  );
}

/** Lists, mappings and unions are quicker to type as YAML than to click together. */
function YamlControl({ label, invalid, value, field, onChange }: ControlProps): ReactNode {
  const [text, setText] = useState(value === undefined ? "" : writeConfigYaml(value).trimEnd());
  const type = (typed: string): void => {
    setText(typed);
    if (typed.trim() === "") return onChange(undefined);
    const parsed = parseConfigYaml(`value:\n${typed.replaceAll(/^/gm, "  ")}`);
    if (parsed.ok) onChange(parsed.value.value);
    else onChange(value, parsed.message);
  };
  const placeholder =
    describeDefault(field) || (field.type.kind === "list" ? "[first, second]" : "YAML");
  return (
    <TextArea
      {...{ label, invalid, placeholder }}
      rows={Math.min(10, text.split("\n").length)}
      value={text}
      onChange={type}
    />
  );
}

function describeDefault(field: ConfigField): string {
  return field.default === undefined ? "" : `${fieldText(field.default)} (default)`.trim();
}
