import type { ReactNode } from "react";
import type { Look, Tone } from "../../common/model/look.ts";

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

export function StateIcon({ look }: { look: Look }): ReactNode {
  return <Icon name={look.icon} tone={look.tone} />;
}
