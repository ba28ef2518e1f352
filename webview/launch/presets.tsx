import { useState, type ReactNode } from "react";
import type { Preset } from "../../common/protocol/webview.ts";
import { Prompt } from "../parts/prompt.tsx";
import { Dropdown, IconButton } from "../toolkit.tsx";

/** Loads a named config, or saves the present one as a file in the project. */
export function Presets(props: {
  presets: Preset[];
  /** The preset that the form holds unchanged, if any. */
  current: string | undefined;
  onLoad: (preset: Preset) => void;
  onSave: (name: string, onSaved: () => void) => void;
}): ReactNode {
  const { presets, current } = props;
  const [name, setName] = useState<string>();
  const trimmed = name?.trim() ?? "";
  const close = (): void => setName(undefined);
  return (
    <>
      {name !== undefined && (
        <Prompt
          label="Preset name"
          placeholder="Preset name"
          value={name}
          onChange={setName}
          action={presets.some((preset) => preset.name === trimmed) ? "Replace" : "Save"}
          onAccept={trimmed === "" ? undefined : () => props.onSave(trimmed, close)}
          onCancel={close}
        />
      )}
      <div className="toolbar" hidden={name !== undefined}>
        {presets.length > 0 && (
          <Dropdown
            label="Preset"
            value={current ?? ""}
            options={[
              { value: "", text: "Load a preset…" },
              ...presets.map((preset) => ({ value: preset.name, text: preset.name })),
            ]}
            onChange={(chosen) => {
              const preset = presets.find((each) => each.name === chosen);
              if (preset) props.onLoad(preset);
            }}
          />
        )}
        <IconButton icon="save" label="Save as a preset…" onPress={() => setName(current ?? "")} />
      </div>
    </>
  );
}
