import type { ComponentProps, ReactNode } from "react";
import { TextField } from "../toolkit.tsx";

/** A search or filter box. Escape empties it, and does not reach the selection behind it. */
export function QueryField(props: ComponentProps<typeof TextField>): ReactNode {
  return (
    <div
      className="query-field"
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.stopPropagation();
        props.onChange("");
      }}
    >
      <TextField {...props} />
    </div>
  );
}
