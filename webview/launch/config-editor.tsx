/** Config as fields or as YAML, with presets, and the button that launches it once it is valid. */
import { useState, type ReactNode } from "react";
import type { ConfigError } from "../../common/model/config/validate.ts";
import { counted } from "../../common/model/counted.ts";
import type { JsonObject } from "../../common/model/json.ts";
import type { RunSpec } from "../../common/model/run.ts";
import type { LaunchForm } from "../../common/protocol/runner.ts";
import type { Preset } from "../../common/protocol/webview.ts";
import { extension } from "../extension-link/connection.ts";
import { useAction } from "../extension-link/use-action.ts";
import { Banner, Placeholder } from "../parts/notice.tsx";
import { parseTags, tagsInWords } from "../plain/tags.ts";
import { Button, IconButton, Tabs, TextArea } from "../toolkit.tsx";
import { draftOf, errorsOf, isUnreadable, rebasedDraft, withField, withYaml } from "./draft.ts";
import { planForm } from "./form-plan.ts";
import { FormView } from "./form-view.tsx";
import { Presets } from "./presets.tsx";
import { YamlView } from "./yaml-view.tsx";

const views = ["Form", "YAML", "Tags"] as const;

export function ConfigEditor(props: {
  spec: RunSpec;
  form: LaunchForm & { remembered?: JsonObject; presets: Preset[] };
  /** Why nothing can be launched just now, whatever the config. */
  obstacle: string | undefined;
}): ReactNode {
  const { spec, form, obstacle } = props;
  const { schema, defaults } = form;
  const [draft, setDraft] = useState(() => draftOf(spec.config ?? form.remembered ?? defaults));
  const [view, setView] = useState<(typeof views)[number]>("Form");
  const [presets, setPresets] = useState(form.presets);
  const launching = useAction();
  const [tags, setTags] = useState(tagsInWords(spec.tags ?? {}));

  const [base, setBase] = useState(defaults);
  const moved = rebasedDraft(draft, base, defaults);
  if (moved) {
    setBase(defaults);
    setDraft(moved);
  }

  const errors = errorsOf(schema, draft);
  const unreadable = isUnreadable(draft);
  const ready = errors.length === 0 && obstacle === undefined && !launching.busy;

  function launch(): void {
    if (!ready) return;
    const forget = spec.partition !== undefined && Object.keys(defaults).length > 0;
    launching.start(
      extension.submit({ ...spec, config: draft.config, tags: parseTags(tags), forget }),
    );
  }

  const saving = useAction();
  function save(name: string, onSaved: () => void): void {
    const { location, selection } = spec;
    saving.start(extension.savePreset({ location, selection, name, yaml: draft.yaml }), (saved) => {
      setPresets(saved);
      onSaved();
    });
  }

  return (
    <div
      className="config-editor"
      onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && launch()}
    >
      <Tabs
        label="Config"
        names={views}
        value={view}
        onChange={(next) => {
          setView(next);
          // A field's unreadable text does not outlive the field.
          if (!unreadable) setDraft({ ...draft, faults: [] });
        }}
      >
        <div className="scroller">
          {view === "YAML" && <YamlView {...{ schema, draft, errors }} onChange={setDraft} />}
          {view === "Tags" && (
            <div className="sections text-view">
              <p className="muted">Tags for this run, one on each line.</p>
              <TextArea
                label="Run tags"
                placeholder="key=value"
                rows={5}
                value={tags}
                onChange={setTags}
              />
            </div>
          )}
          {view === "Form" && unreadable && (
            <Placeholder icon="bracket-error" title="The YAML cannot be read">
              <Button onPress={() => setView("YAML")}>Repair it</Button>
            </Placeholder>
          )}
          {view === "Form" && !unreadable && (
            <FormView
              key={draft.revision}
              sections={planForm(schema, draft.config)}
              errors={errors}
              config={draft.config}
              onChange={(path, value, fault) =>
                setDraft(withField(schema, draft, { path, value, fault }))
              }
            />
          )}
        </div>
      </Tabs>
      {launching.problem && <Banner tone="bad">{launching.problem}</Banner>}
      {saving.problem && <Banner tone="bad">{saving.problem}</Banner>}
      <footer className="toolbar">
        <Button primary icon="play" title="Ctrl+Enter" disabled={!ready} onPress={launch}>
          Launch
        </Button>
        <span className="muted spacer" role="status">
          {launching.busy
            ? "Launching…"
            : (obstacle ?? (errors.length > 0 && describeErrors(errors)))}
        </span>
        <Presets
          presets={presets}
          current={presets.find(({ yaml }) => yaml === draft.yaml)?.name}
          onLoad={({ yaml }) => setDraft(withYaml(draft, yaml))}
          onSave={save}
        />
        <IconButton
          icon="discard"
          label="Reset to the defaults"
          onPress={() => setDraft(draftOf(defaults, draft.revision + 1))}
        />
      </footer>
    </div>
  );
}

function describeErrors(errors: ConfigError[]): string {
  return errors.every(({ missing }) => missing)
    ? `${counted(errors.length, "field")} to fill in`
    : `${counted(errors.length, "problem")} to fix`;
}
