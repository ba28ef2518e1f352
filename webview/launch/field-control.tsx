/** The control for one config value, chosen by its type. An empty control leaves the value unset. */
import { useState, type ClipboardEvent, type ReactNode } from "react";
import { scaffoldConfig } from "../../common/model/config/scaffold.ts";
import {
  acceptedType,
  type ConfigField,
  type ConfigType,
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
  if (inner.kind !== "scalar")
    return <YamlControl {...props} nullable={type.kind === "nullable"} />;
  if (inner.scalar === "bool" && !isMapping(props.value))
    return <ChoiceControl {...props} choices={[true, false, ...orNull]} />;
  return <ScalarControl {...props} type={inner} nullable={type.kind === "nullable"} />;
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
          text: inWords(choice),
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

function ScalarControl(
  props: ControlProps & { type: ConfigType & { kind: "scalar" }; nullable: boolean },
): ReactNode {
  const { label, invalid, value, type, onChange } = props;
  const variable = valueAt(value, ["env"]);
  const [fromEnv, setFromEnv] = useState(variable !== undefined);
  // The text is kept as typed, since "1." and "-" are on their way to being numbers.
  const [text, setText] = useState(fieldText(variable ?? value ?? ""));
  const write = (typed: string): void => {
    setText(typed);
    if (typed === "") onChange(undefined);
    else onChange(fromEnv ? { env: typed } : fieldValue(type.scalar, typed));
  };
  const blank = (to: Blank | undefined): void => {
    setFromEnv(false);
    setText("");
    onChange(to);
  };
  const placeholder = fromEnv ? "Name of an environment variable" : placeholderOf(props);
  // A one-line field would drop the line breaks of a query.
  const [lines, setLines] = useState<"one" | "many" | "pasted">(
    [text, fieldText(props.field.default ?? "")].some((each) => each.includes("\n"))
      ? "many"
      : "one",
  );
  const onPaste = (event: ClipboardEvent): void => {
    const pasted = event.clipboardData.getData("text").replaceAll("\r\n", "\n");
    if (lines !== "one" || type.scalar !== "string" || !pasted.trim().includes("\n")) return;
    event.preventDefault();
    const { selectionStart, selectionEnd } =
      event.nativeEvent.composedPath()[0] as HTMLInputElement;
    write(text.slice(0, selectionStart ?? 0) + pasted + text.slice(selectionEnd ?? 0));
    setLines("pasted");
  };
  const control = { label, invalid, placeholder, value: text, onChange: write };
  return (
    <div className="toolbar" data-blank={isBlank(value)} onPaste={onPaste}>
      {lines !== "one" ? (
        <TextArea {...control} rows={4} autofocus={lines === "pasted"} />
      ) : (
        <TextField {...control} icon={fromEnv ? "symbol-variable" : undefined} />
      )}
      <div className="toolbar field-buttons">
        {type.fromEnv && (
          <IconButton
            icon={fromEnv ? "edit" : "symbol-variable"}
            label={fromEnv ? `Type a value for ${label}` : `Read ${label} from the environment`}
            onPress={() => {
              setFromEnv(!fromEnv);
              write("");
            }}
          />
        )}
        {type.scalar === "string" && (
          <BlankButton {...{ label, value }} blank="" onChange={blank} />
        )}
        {props.nullable && <BlankButton {...{ label, value }} blank={null} onChange={blank} />}
      </div>
    </div>
  );
}

/** Lists, mappings and unions are quicker to type as YAML than to click together. */
function YamlControl(props: ControlProps & { nullable: boolean }): ReactNode {
  const { label, invalid, value, field, onChange } = props;
  const [text, setText] = useState(
    value === undefined || value === null ? "" : writeConfigYaml(value).trimEnd(),
  );
  const write = (typed: string): void => {
    setText(typed);
    if (typed.trim() === "") return onChange(undefined);
    const parsed = parseConfigYaml(`value:\n${typed.replaceAll(/^/gm, "  ")}`);
    if (parsed.ok) onChange(parsed.value.value);
    else onChange(value, parsed.message);
  };
  const placeholder =
    placeholderOf(props) || (field.type.kind === "list" ? "[first, second]" : "YAML");
  return (
    <div className="toolbar" data-blank={isBlank(value)}>
      <TextArea
        {...{ label, invalid, placeholder }}
        rows={Math.min(10, text.split("\n").length)}
        value={text}
        onChange={write}
      />
      <div className="toolbar field-buttons">
        {props.nullable && (
          <BlankButton
            {...{ label, value }}
            blank={null}
            onChange={(to) => {
              setText("");
              onChange(to);
            }}
          />
        )}
      </div>
    </div>
  );
}

/** The values that no text stands for, since an empty field takes its default. */
type Blank = "" | null;

function isBlank(value: Json | undefined): value is Blank {
  return value === "" || value === null;
}

function BlankButton(
  props: Pick<ControlProps, "label" | "value"> & {
    blank: Blank;
    onChange: (value: Blank | undefined) => void;
  },
): ReactNode {
  const { blank } = props;
  const pressed = props.value === blank;
  return (
    <IconButton
      icon={blank === null ? "circle-slash" : "quote"}
      label={`Set ${props.label} to ${blank === null ? "None" : "an empty string"}`}
      pressed={pressed}
      onPress={() => props.onChange(pressed ? undefined : blank)}
    />
  );
}

function placeholderOf({ value, field }: ControlProps): string {
  return isBlank(value) ? inWords(value) : describeDefault(field);
}

function describeDefault(field: ConfigField): string {
  return field.default === undefined ? "" : `${inWords(field.default)} (default)`;
}

function inWords(value: Json): string {
  if (value === "") return "An empty string";
  return value === null ? "None" : fieldText(value);
}
