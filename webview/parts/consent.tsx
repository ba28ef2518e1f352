import { useState, type ReactNode } from "react";
import { wasRestored } from "../extension-link/connection.ts";
import { Button } from "../toolkit.tsx";
import { Placeholder } from "./notice.tsx";

/** Holds back a page that imports the user's code. A tab that a reload brought back was not asked for. */
export function Consent(props: {
  canRun: boolean;
  action: string;
  children: ReactNode;
}): ReactNode {
  const [asked, setAsked] = useState(false);
  if (props.canRun && (asked || !wasRestored())) return props.children;
  return (
    <AskToImport action={props.action} onPress={props.canRun ? () => setAsked(true) : undefined} />
  );
}

/** `onPress` is undefined in an untrusted folder. */
export function AskToImport(props: {
  action: string;
  onPress: (() => void) | undefined;
}): ReactNode {
  return (
    <Placeholder icon="shield" title="This page imports your code">
      {props.onPress ? (
        <Button primary onPress={props.onPress}>
          {props.action}
        </Button>
      ) : (
        <p>Trust this folder to let its code run.</p>
      )}
    </Placeholder>
  );
}
