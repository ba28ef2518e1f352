import { useEffect, useRef, type ReactNode } from "react";
import { useFocusReturn } from "../parts/use-focus-return.ts";
import { IconButton } from "../toolkit.tsx";

/** A panel below the matrix, which stays in view and in use above it. */
export function Dock(props: {
  title: string;
  onClose: () => void;
  children: ReactNode;
  /** Stays in view when the rest has to scroll. */
  footer: ReactNode;
}): ReactNode {
  const { title, footer } = props;
  const panel = useRef<HTMLElement>(null);
  useFocusReturn();
  useEffect(() => {
    // The panel must not cover the cell that it was opened from.
    const cell = document.activeElement?.getAttribute("aria-activedescendant");
    if (cell) document.getElementById(cell)?.scrollIntoView({ block: "nearest" });
    // The user may have gone back to their code while the page was loading.
    if (document.hasFocus()) panel.current?.focus();
  }, []);
  return (
    <section ref={panel} className="dock" role="dialog" aria-label={title} tabIndex={-1}>
      <header className="toolbar">
        <h2 className="spacer">{title}</h2>
        <IconButton icon="close" label="Close" onPress={props.onClose} />
      </header>
      <div className="dock-body">{props.children}</div>
      {footer && <footer className="toolbar">{footer}</footer>}
    </section>
  );
}
