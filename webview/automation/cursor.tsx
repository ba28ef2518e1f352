import { useState, type ReactNode } from "react";
import type { Trigger } from "../../common/model/trigger.ts";
import { host } from "../host/connection.ts";
import { messageOf, valueOf } from "../host/use-answer.ts";
import { Banner } from "../parts/notice.tsx";
import { Button, IconButton, TextField } from "../toolkit.tsx";

/** A sensor's cursor, which can be edited. Saving it empty starts the sensor again with none. */
export function Cursor(props: { trigger: Trigger; cursor: string; canRun: boolean }): ReactNode {
  const { trigger, cursor } = props;
  const [draft, setDraft] = useState<string>();
  const [failure, setFailure] = useState<string>();
  const close = (): void => {
    setDraft(undefined);
    setFailure(undefined);
  };
  const save = (): void =>
    void valueOf(host.setCursor({ trigger, cursor: draft || undefined })).then(
      close,
      (error: unknown) => setFailure(messageOf(error)),
    );

  if (draft === undefined) {
    return (
      <span className="cursor">
        <code title={cursor}>{cursor}</code>
        {props.canRun && (
          <IconButton icon="edit" label="Edit the cursor" onPress={() => setDraft(cursor)} />
        )}
      </span>
    );
  }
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
        <Button onPress={close}>Cancel</Button>
      </span>
      {failure && <Banner tone="bad">{failure}</Banner>}
    </>
  );
}
