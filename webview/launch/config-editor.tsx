/** Config as fields or as YAML, with presets, and the button that launches it once it is valid. */
import { useState, type ReactNode } from "react";
import type { ConfigError } from "../../common/model/config/validate.ts";
import { counted } from "../../common/model/counted.ts";
import type { JsonObject } from "../../common/model/json.ts";
import type { PartitionChoice, RunSpec } from "../../common/model/run.ts";
import type { LaunchForm } from "../../common/protocol/runner.ts";
import type { Preset } from "../../common/protocol/webview.ts";
import { extension } from "../extension-link/connection.ts";
import { useAction } from "../extension-link/use-action.ts";
import { Banner, Placeholder } from "../parts/notice.tsx";
import { Quoted } from "../parts/quoted.tsx";
import { parseTags } from "../plain/tags.ts";
import { Button, IconButton, Tabs, TextArea } from "../toolkit.tsx";
import { draftOf, errorsOf, isUnreadable, withField, withYaml, type Draft } from "./draft.ts";
import { fieldText } from "./field-text.ts";
import { planForm } from "./form-plan.ts";
import { FormView } from "./form-view.tsx";
import { Presets } from "./presets.tsx";
import { useDraft } from "./use-draft.ts";
import { YamlView } from "./yaml-view.tsx";

const views = ["Form", "YAML", "Tags"] as const;

export function ConfigEditor(props: {
  spec: RunSpec;
  partition: PartitionChoice | undefined;
  form: LaunchForm & { remembered?: JsonObject; presets: Preset[] };
  /** Why nothing can be launched just now, whatever the config. */
  obstacle: string | undefined;
  /** Banners. */
  children: ReactNode;
}): ReactNode {
  const { spec, partition, form, obstacle } = props;
  const { schema, defaults } = form;
  const { draft, tags, strays, isOffered, change, takeRequest } = useDraft(spec, form);
  const setDraft = (next: Draft): void => change({ draft: next, isTouched: true });
  const [view, setView] = useState<(typeof views)[number]>("Form");
  const [saved, setSaved] = useState<{ after: Preset[]; presets: Preset[] }>();
  const presets = saved?.after === form.presets ? saved.presets : form.presets;
  const launching = useAction();

  const errors = errorsOf(schema, draft);
  const unreadable = isUnreadable(draft);
  const ready = errors.length === 0 && obstacle === undefined && !launching.busy;

  function launch(): void {
    if (!ready) return;
    const forget = partition !== undefined && Object.keys(defaults).length > 0;
    launching.start(
      extension.submit({ ...spec, partition, config: draft.config, tags: parseTags(tags), forget }),
      () => change({ strays: [], isTouched: false, isOffered: false }),
    );
  }

  const saving = useAction();
  function save(name: string, onSaved: () => void): void {
    const { location, selection } = spec;
    saving.start(extension.savePreset({ location, selection, name, yaml: draft.yaml }), (all) => {
      setSaved({ after: form.presets, presets: all });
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
          if (!unreadable) change({ draft: { ...draft, faults: [] } });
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
                onChange={(typed) => change({ tags: typed, isTouched: true })}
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
      {strays.length > 0 && (
        <Banner
          tone="warning"
          action={
            <IconButton icon="close" label="Dismiss" onPress={() => change({ strays: [] })} />
          }
        >
          Left out, since the code has no such field any more:
          {strays.map(({ path, value }) => (
            <pre key={path.join("\n")}>
              {path.join(".")}: {fieldText(value)}
            </pre>
          ))}
        </Banner>
      )}
      {isOffered && (
        <Banner tone="none" action={<Button onPress={takeRequest}>Use that config</Button>}>
          The form was asked for with other config. It has kept what you typed.
        </Banner>
      )}
      {props.children}
      {launching.problem && (
        <Banner tone="bad">
          <Quoted text={launching.problem} />
        </Banner>
      )}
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
