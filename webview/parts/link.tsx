import type { ReactNode } from "react";

/** Looks like a link, but has no address: no text of the user's ever becomes a URL in the page. */
export function Link(props: {
  onPress: () => void;
  title?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <button
      type="button"
      role="link"
      className="link"
      title={props.title}
      onClick={(event) => {
        event.stopPropagation();
        props.onPress();
      }}
    >
      {props.children}
    </button>
  );
}
