import type { ReactNode } from "react";
import type { RunId } from "../../common/model/run.ts";
import { invoke } from "../extension-link/actions.ts";
import { extension } from "../extension-link/connection.ts";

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

/** Anything but an http or https address stays plain text. */
export function WebLink({ url, children }: { url: string; children: ReactNode }): ReactNode {
  if (!/^https?:\/\//i.test(url)) return children;
  return (
    <Link title={url} onPress={() => void extension.openLink(url)}>
      {children}
    </Link>
  );
}

/** Leads to a run. What another tool recorded has none, and stays plain text. */
export function RunLink(props: {
  root: string;
  run: RunId | undefined;
  children: ReactNode;
}): ReactNode {
  const { root, run, children } = props;
  if (run === undefined) return children;
  return (
    <Link title="Show the run" onPress={() => invoke("daglens.showRun", { root, run })}>
      {children}
    </Link>
  );
}

/** A row of names, each of which leads somewhere. */
export function Links<Name extends string>(props: {
  names: Name[];
  onPress: (name: Name) => void;
}): ReactNode {
  return (
    <span className="toolbar links">
      {props.names.map((name) => (
        <Link key={name} onPress={() => props.onPress(name)}>
          {name}
        </Link>
      ))}
    </span>
  );
}
