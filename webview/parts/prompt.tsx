import type { KeyboardEvent, ReactNode } from "react";
import { Button, IconButton, TextField } from "../toolkit.tsx";
import { useFocusReturn } from "./use-focus-return.ts";

/** Asks for one line of text, in place. Enter accepts it, and Escape does not. */
export function Prompt(props: {
  label: string;
  placeholder: string;
  value: string;
  onChange: (value: string) => void;
  action: string;
  /** Undefined while the text will not do. */
  onAccept: (() => void) | undefined;
  onCancel: () => void;
}): ReactNode {
  const { label, placeholder, value, onChange, onAccept, onCancel } = props;
  useFocusReturn();
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === "Escape") onCancel();
    const isTyped = "placeholder" in event.target && !event.nativeEvent.isComposing;
    if (event.key !== "Enter" || !isTyped) return;
    event.stopPropagation();
    onAccept?.();
  };
  return (
    <div className="toolbar prompt" onKeyDown={onKeyDown}>
      <TextField autofocus {...{ label, placeholder, value, onChange }} />
      <Button disabled={!onAccept} onPress={() => onAccept?.()}>
        {props.action}
      </Button>
      <IconButton icon="close" label="Cancel" onPress={onCancel} />
    </div>
  );
}
