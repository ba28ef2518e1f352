import type { ReactNode } from "react";
import { IconButton } from "../toolkit.tsx";

/** A panel below the matrix, which stays in view and in use above it. */
export function Dock(props: {
  title: string;
  onClose: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <section
      className="dock"
      role="dialog"
      aria-label={props.title}
      // An open dropdown takes the key for itself.
      onKeyDown={({ key, defaultPrevented }) =>
        key === "Escape" && !defaultPrevented && props.onClose()
      }
    >
      <header className="toolbar">
        <h2>{props.title}</h2>
        <span className="spacer" />
        <IconButton icon="close" label="Close" onPress={props.onClose} />
      </header>
      {props.children}
    </section>
  );
}
