import { useEffect, useState } from "react";
import { onExtension } from "../extension-link/connection.ts";
import { refresh } from "../extension-link/queries.ts";

/**
 * Whether the code has been edited since `request`, or since the page caught up. Catching up imports
 * the code, so it is for when the user turns to the page again, and never for the edit itself.
 */
export function useCodeEdits(request: object): { isEdited: boolean; catchUp: () => void } {
  const [editedSince, setEditedSince] = useState<object>();
  useEffect(() => {
    const listener = onExtension("onCodeEdited", () => setEditedSince(request));
    return () => listener.dispose();
  }, [request]);
  const isEdited = editedSince === request;
  const catchUp = (): void => {
    if (!isEdited) return;
    setEditedSince(undefined);
    refresh(["code"]);
  };
  return { isEdited, catchUp };
}
