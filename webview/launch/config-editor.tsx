/** Config as fields or as YAML, with presets, and the button that launches it once it is valid. */
import { useState, type ReactNode } from "react";
import { scaffoldConfig } from "../../common/model/config/scaffold.ts";
import type { Json, JsonObject } from "../../common/model/json.ts";
import type { RunSpec } from "../../common/model/run.ts";
import type { LaunchForm } from "../../common/protocol/runner.ts";
import type { Preset } from "../../common/protocol/webview.ts";
import { host } from "../host/connection.ts";
import { messageOf, valueOf } from "../host/use-answer.ts";
import { counted } from "../parts/format.ts";
import { Banner, Placeholder } from "../parts/notice.tsx";
import { Button, IconButton, Tabs, TextArea } from "../toolkit.tsx";
import { isMapping, rebased, withDefaults } from "./config-edit.ts";
import { draftOf, errorsOf, isUnreadable, withField, withYaml } from "./draft.ts";
import { planForm } from "./form-plan.ts";
import { ErrorList, FormView } from "./form-view.tsx";
import { Presets } from "./presets.tsx";

const views = ["Form", "YAML"] as const;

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
  const replace = (config: Json | undefined): void =>
    setDraft(draftOf(isMapping(config) ? config : {}, draft.revision + 1));

  const [base, setBase] = useState(defaults);
  if (JSON.stringify(base) !== JSON.stringify(defaults)) {
    setBase(defaults);
    replace(rebased(draft.config, base, defaults));
  }

  const sections = planForm(schema, draft.config);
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
    void attempt(() => valueOf(host.submit({ ...spec, config: draft.config, forget }))).then(() =>
      setLaunching(false),
    );
  }

  const save = (name: string): Promise<boolean> =>
    attempt(async () => {
      const { location, selection } = spec;
      setPresets(await valueOf(host.savePreset({ location, selection, name, yaml: draft.yaml })));
    });
  const usualPaths = sections.flatMap(({ advanced, fields }) =>
    advanced ? [] : fields.map(({ path }) => path),
  );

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
          {view === "YAML" && (
            <div className="sections yaml-view">
              <div className="toolbar">
                <Button
                  disabled={unreadable}
                  onPress={() => replace(scaffoldConfig(schema, draft.config))}
                >
                  Add required fields
                </Button>
                <Button
                  disabled={unreadable}
                  onPress={() => replace(withDefaults(schema, draft.config, usualPaths))}
                >
                  Fill in defaults
                </Button>
              </div>
              <TextArea
                label="Run config as YAML"
                rows={Math.max(8, draft.yaml.split("\n").length + 1)}
                value={draft.yaml}
                invalid={errors.length > 0}
                onChange={(yaml) => setDraft(withYaml(draft, yaml))}
              />
              <ErrorList errors={errors} />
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
              {...{ sections, errors }}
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
          onPress={() => replace(defaults)}
        />
      </footer>
    </div>
  );
}
