import { useState, type ReactNode } from "react";
import type { Trigger } from "../../common/model/trigger.ts";
import { extension } from "../extension-link/connection.ts";
import { useAction } from "../extension-link/use-action.ts";
import { Banner } from "../parts/notice.tsx";
import { Prompt } from "../parts/prompt.tsx";
import { IconButton } from "../toolkit.tsx";

/** A sensor's cursor, which can be edited. Saving it empty starts the sensor again with none. */
export function Cursor(props: { trigger: Trigger; cursor: string; canRun: boolean }): ReactNode {
  const { trigger, cursor } = props;
  const [draft, setDraft] = useState<string>();
  const saving = useAction();
  const close = (): void => setDraft(undefined);
  return (
    <>
      <span className="cursor" hidden={draft !== undefined}>
        <code title={cursor}>{cursor}</code>
        {props.canRun && (
          <IconButton icon="edit" label="Edit the cursor" onPress={() => setDraft(cursor)} />
        )}
      </span>
      {draft !== undefined && (
        <Prompt
          label="Cursor"
          placeholder="No cursor"
          value={draft}
          onChange={setDraft}
          action="Save"
          onAccept={() =>
            saving.start(extension.setCursor({ trigger, cursor: draft || undefined }), close)
          }
          onCancel={close}
        />
      )}
      {draft !== undefined && saving.problem && <Banner tone="bad">{saving.problem}</Banner>}
    </>
  );
}
