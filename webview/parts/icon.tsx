import type { ReactNode } from "react";

export type Tone = "none" | "good" | "busy" | "warning" | "bad" | "stale";

/** How a state is shown. Colour never stands alone: there is always an icon, and words. */
export interface Look {
  tone: Tone;
  /** A codicon's name. */
  icon: string;
  words: string;
}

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
