/** Config as fields or as YAML, with presets, and the button that launches it once it is valid. */
import { useState, type ReactNode } from "react";
import { counted } from "../../common/model/counted.ts";
import type { JsonObject } from "../../common/model/json.ts";
import type { RunSpec } from "../../common/model/run.ts";
import type { LaunchForm } from "../../common/protocol/runner.ts";
import type { Preset } from "../../common/protocol/webview.ts";
import { host } from "../host/connection.ts";
import { messageOf, valueOf } from "../host/use-answer.ts";
import { tagsInWords } from "../parts/format.ts";
import { Banner, Placeholder } from "../parts/notice.tsx";
import { Button, IconButton, Tabs, TextArea } from "../toolkit.tsx";
import { rebased } from "./config-edit.ts";
import { draftOf, errorsOf, isUnreadable, withConfig, withField, withYaml } from "./draft.ts";
import { planForm } from "./form-plan.ts";
import { FormView } from "./form-view.tsx";
import { Presets } from "./presets.tsx";
import { parseTags } from "./tags.ts";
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
  const [launching, setLaunching] = useState(false);
  const [problem, setProblem] = useState<string>();
  const [tags, setTags] = useState(tagsInWords(spec.tags ?? {}));

  const [base, setBase] = useState(defaults);
  if (JSON.stringify(base) !== JSON.stringify(defaults)) {
    setBase(defaults);
    setDraft(withConfig(draft, rebased(draft.config, base, defaults)));
  }

  const errors = errorsOf(schema, draft);
  const unreadable = isUnreadable(draft);
  const ready = errors.length === 0 && obstacle === undefined && !launching;

  async function attempt(call: () => Promise<unknown>): Promise<boolean> {
    setProblem(undefined);
    try {
      await call();
      return true;
    } catch (error) {
      setProblem(messageOf(error));
      return false;
    }
  }

  function launch(): void {
    if (!ready) return;
    setLaunching(true);
    const forget = spec.partition !== undefined && Object.keys(defaults).length > 0;
    void attempt(() =>
      valueOf(host.submit({ ...spec, config: draft.config, tags: parseTags(tags), forget })),
    ).then(() => setLaunching(false));
  }

  const save = (name: string): Promise<boolean> =>
    attempt(async () => {
      const { location, selection } = spec;
      setPresets(await valueOf(host.savePreset({ location, selection, name, yaml: draft.yaml })));
    });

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
      {problem !== undefined && <Banner tone="bad">{problem}</Banner>}
      <footer className="toolbar">
        <Button primary icon="play" title="Ctrl+Enter" disabled={!ready} onPress={launch}>
          Launch
        </Button>
        <span className="muted spacer" role="status">
          {launching
            ? "Launching…"
            : (obstacle ?? (errors.length > 0 && `${counted(errors.length, "problem")} to fix`))}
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
          onPress={() => setDraft(withConfig(draft, defaults))}
        />
      </footer>
    </div>
  );
}
