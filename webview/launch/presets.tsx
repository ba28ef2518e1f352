import { useState, type ReactNode } from "react";
import type { Preset } from "../../common/protocol/webview.ts";
import { Button, Dropdown, IconButton, TextField } from "../toolkit.tsx";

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
  if (name !== undefined) {
    const trimmed = name.trim();
    const save = (): void => props.onSave(trimmed, () => setName(undefined));
    return (
      <div
        className="toolbar"
        onKeyDown={({ key, target }) =>
          key === "Enter" && trimmed && "placeholder" in target && save()
        }
      >
        <TextField
          label="Preset name"
          placeholder="Preset name"
          autofocus
          value={name}
          onChange={setName}
        />
        <Button disabled={trimmed === ""} onPress={save}>
          {presets.some((preset) => preset.name === trimmed) ? "Replace" : "Save"}
        </Button>
        <IconButton icon="close" label="Do not save" onPress={() => setName(undefined)} />
      </div>
    );
  }
  return (
    <div className="toolbar">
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
  );
}
