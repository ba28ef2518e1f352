/** Native icons and controls. The toolkit is no longer developed, so only this module knows about it. */
import {
  VSCodeBadge,
  VSCodeButton,
  VSCodeCheckbox,
  VSCodeDropdown,
  VSCodeOption,
  VSCodePanels,
  VSCodePanelTab,
  VSCodePanelView,
  VSCodeTextArea,
  VSCodeTextField,
} from "@vscode/webview-ui-toolkit/react/index.js";
import { useEffect, useId, type MouseEvent, type ReactNode } from "react";
import type { Appearance, Tone } from "../common/model/appearance.ts";

export function Icon(props: { name: string; tone?: Tone; slot?: string }): ReactNode {
  const spin = props.name === "loading" ? " codicon-modifier-spin" : "";
  return (
    <span
      aria-hidden
      className={`codicon codicon-${props.name}${spin}`}
      data-tone={props.tone}
      slot={props.slot}
    />
  );
}

export function StateIcon({ appearance }: { appearance: Appearance }): ReactNode {
  return <Icon name={appearance.icon} tone={appearance.tone} />;
}

interface Pressable {
  onPress: () => void;
  disabled?: boolean;
  tabIndex?: number;
}

export function Button(
  props: Pressable & { children: string; icon?: string; primary?: boolean; title?: string },
): ReactNode {
  return (
    <VSCodeButton
      appearance={props.primary ? "primary" : "secondary"}
      disabled={props.disabled ?? false}
      title={props.title}
      onClick={press(props)}
      tabIndex={props.tabIndex}
    >
      {props.icon && <Icon name={props.icon} slot="start" />}
      {props.children}
    </VSCodeButton>
  );
}

/** A `spent` button does nothing, like a disabled one, but keeps the focus that it has. */
export function IconButton(
  props: Pressable & { icon: string; label: string; pressed?: boolean; spent?: boolean },
): ReactNode {
  return (
    <VSCodeButton
      appearance="icon"
      ref={named(props.label, { pressed: props.pressed, spent: props.spent })}
      title={props.label}
      disabled={props.disabled ?? false}
      onClick={press({ ...props, disabled: props.disabled || props.spent })}
      tabIndex={props.tabIndex}
    >
      <Icon name={props.icon} />
    </VSCodeButton>
  );
}

interface Editable<Value> {
  /** The accessible name. Only a checkbox shows it. */
  label: string;
  value: Value;
  onChange: (value: Value) => void;
}

type Typed = Editable<string> & { placeholder?: string; invalid?: boolean; autofocus?: boolean };

export function TextField(props: Typed & { icon?: string }): ReactNode {
  const id = useAutofocus(props.autofocus);
  return (
    <VSCodeTextField
      id={id}
      ref={named(props.label, props)}
      value={props.value}
      placeholder={props.placeholder ?? ""}
      onInput={(event) => props.onChange(stateOf(event).value)}
    >
      {props.icon && <Icon name={props.icon} slot="start" />}
    </VSCodeTextField>
  );
}

export function TextArea(props: Typed & { rows: number }): ReactNode {
  const id = useAutofocus(props.autofocus);
  return (
    <VSCodeTextArea
      id={id}
      ref={named(props.label, props)}
      value={props.value}
      rows={props.rows}
      resize="vertical"
      placeholder={props.placeholder ?? ""}
      onInput={(event) => props.onChange(stateOf(event).value)}
    />
  );
}

export function Checkbox({ label, value, onChange }: Editable<boolean>): ReactNode {
  return (
    <VSCodeCheckbox
      checked={value}
      // The toolkit also reports the changes that React makes.
      onChange={(event) => stateOf(event).checked !== value && onChange(!value)}
    >
      {label}
    </VSCodeCheckbox>
  );
}

const roomForList = 240;

export function Dropdown<Value extends string>(
  props: Editable<Value> & { options: { value: Value; text: string }[]; invalid?: boolean },
): ReactNode {
  return (
    <VSCodeDropdown
      // The toolkit loses its selection when the options change under it.
      key={props.options.map(({ value }) => value).join("\n")}
      ref={named(props.label, props)}
      value={props.value}
      onClickCapture={({ currentTarget }) => placeList(currentTarget)}
      onKeyDownCapture={({ currentTarget }) => placeList(currentTarget)}
      onChange={(event) => props.onChange(stateOf(event).value as Value)}
    >
      {props.options.map(({ value, text }) => (
        <VSCodeOption key={value} value={value} selected={value === props.value}>
          {text}
        </VSCodeOption>
      ))}
    </VSCodeDropdown>
  );
}

/**
 * The toolkit draws the list inside whatever scrolls around the dropdown, which cuts it off. The
 * style sheet floats it over the page, on the side of the dropdown that has more room.
 */
function placeList(dropdown: unknown): void {
  if (!(dropdown instanceof HTMLElement)) return;
  const { top, right, bottom, left, width } = dropdown.getBoundingClientRect();
  const [below, after] = [innerHeight - bottom, innerWidth - right];
  const [drops, leans] = [below >= Math.min(top, roomForList), after < left];
  const inset = [drops && bottom, leans && after, !drops && innerHeight - top, !leans && left].map(
    (gap) => (gap === false ? "auto" : `${gap}px`),
  );
  const { style } = dropdown;
  style.setProperty("--list-inset", inset.join(" "));
  style.setProperty("--list-height", `${Math.min(roomForList, drops ? below : top)}px`);
  style.setProperty("--list-min-width", `${width}px`);
  style.setProperty("--list-max-width", `${width + Math.max(left, after)}px`);
}

for (const move of ["scroll", "resize"]) {
  addEventListener(move, () => placeList(document.querySelector("vscode-dropdown[open]")), true);
}

/** `children` is the content of the active tab. */
export function Tabs<Name extends string>(
  props: Editable<Name> & { names: readonly Name[]; children: ReactNode },
): ReactNode {
  const prefix = useId();
  const idOf = (name: Name): string => `${prefix}${props.names.indexOf(name)}`;
  return (
    <VSCodePanels
      ref={named(props.label)}
      activeid={idOf(props.value)}
      onChange={(event) => {
        const chosen = props.names.find((name) => idOf(name) === stateOf(event).activeid);
        if (chosen !== undefined && chosen !== props.value) props.onChange(chosen);
      }}
    >
      {props.names.map((name) => (
        <VSCodePanelTab key={name} id={idOf(name)}>
          {name}
        </VSCodePanelTab>
      ))}
      {props.names.map((name) => (
        <VSCodePanelView key={name}>{name === props.value && props.children}</VSCodePanelView>
      ))}
    </VSCodePanels>
  );
}

export function Badge({ children }: { children: ReactNode }): ReactNode {
  return <VSCodeBadge>{children}</VSCodeBadge>;
}

/** Gives the id for a control. The toolkit's own `autofocus` is read before React has set it. */
function useAutofocus(isWanted = false): string {
  const id = useId();
  useEffect(() => {
    if (isWanted) document.getElementById(id)?.focus();
  }, [id, isWanted]);
  return id;
}

/** A press belongs to the button alone, not to the row that holds it. */
function press({ onPress, disabled }: Pressable): (event: MouseEvent) => void {
  return (event) => {
    event.stopPropagation();
    if (!disabled) onPress();
  };
}

/** A control names itself ("Text field") as it connects, so its real name has to come after. */
function named(
  label: string,
  {
    invalid = false,
    pressed,
    spent,
  }: { invalid?: boolean; pressed?: boolean; spent?: boolean } = {},
): (element: unknown) => void {
  return (element) => {
    if (!(element instanceof HTMLElement)) return;
    element.setAttribute("aria-label", label);
    element.setAttribute("aria-invalid", String(invalid));
    if (pressed !== undefined) element.ariaPressed = String(pressed);
    if (spent !== undefined) element.setAttribute("aria-disabled", String(spent));
  };
}

interface ControlState {
  value: string;
  checked: boolean;
  activeid?: string;
}

function stateOf(event: { target: unknown }): ControlState {
  return event.target as ControlState;
}
