import { useState, type ReactNode } from "react";
import type { Trigger } from "../../common/model/trigger.ts";
import { extension } from "../extension-link/connection.ts";
import { useAction } from "../extension-link/use-action.ts";
import { Banner } from "../parts/notice.tsx";
import { Button, IconButton, TextField } from "../toolkit.tsx";

/** A sensor's cursor, which can be edited. Saving it empty starts the sensor again with none. */
export function Cursor(props: { trigger: Trigger; cursor: string; canRun: boolean }): ReactNode {
  const { trigger, cursor } = props;
  const [editing, setEditing] = useState(false);
  if (editing) return <CursorForm {...{ trigger, cursor }} onClose={() => setEditing(false)} />;
  return (
    <span className="cursor">
      <code title={cursor}>{cursor}</code>
      {props.canRun && (
        <IconButton icon="edit" label="Edit the cursor" onPress={() => setEditing(true)} />
      )}
    </span>
  );
}

function CursorForm(props: { trigger: Trigger; cursor: string; onClose: () => void }): ReactNode {
  const { trigger, onClose } = props;
  const [draft, setDraft] = useState(props.cursor);
  const saving = useAction();
  const save = (): void =>
    saving.start(extension.setCursor({ trigger, cursor: draft || undefined }), onClose);
  return (
    <>
      <span className="toolbar">
        <TextField
          autofocus
          label="Cursor"
          placeholder="No cursor"
          value={draft}
          onChange={setDraft}
        />
        <Button primary onPress={save}>
          Save
        </Button>
        <Button onPress={onClose}>Cancel</Button>
      </span>
      {saving.problem && <Banner tone="bad">{saving.problem}</Banner>}
    </>
  );
}
