import { Fragment, type ReactNode } from "react";

/** Daglens's own messages put names in backticks. */
export function Quoted({ text }: { text: string }): ReactNode {
  return text
    .split("`")
    .map((part, position) => (
      <Fragment key={position}>{position % 2 === 1 ? <code>{part}</code> : part}</Fragment>
    ));
}
