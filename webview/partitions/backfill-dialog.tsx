/** Sets a backfill up, and shows exactly what it will run before it starts. */
import type { UseQueryResult } from "@tanstack/react-query";
import { useMemo, type ReactNode } from "react";
import type { BackfillId, BackfillPreview, BackfillSpec } from "../../common/model/backfill.ts";
import { counted } from "../../common/model/counted.ts";
import { describeRanges, rangeAround } from "../../common/model/key-ranges.ts";
import type { MatrixSection } from "../../common/model/partitions.ts";
import type { MatrixRequest } from "../../common/protocol/partitions.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import { extension } from "../extension-link/connection.ts";
import { useCodeQuery } from "../extension-link/queries.ts";
import { useAction } from "../extension-link/use-action.ts";
import { Link } from "../parts/link.tsx";
import { Quoted } from "../parts/quoted.tsx";
import { Button, Checkbox, Dropdown, Icon, TextArea, TextField } from "../toolkit.tsx";
import { filters, specOf, type BackfillForm, type Offer } from "./backfill-form.ts";
import { Dock } from "./dock.tsx";

// Each preview imports the user's code, so it waits for a pause in the typing.
const typingMs = 300;
const maxUnfoldedOffers = 8;

export function BackfillDialog(props: {
  page: MatrixRequest;
  form: BackfillForm;
  /** The one that the range is on. */
  section: MatrixSection;
  offers: Offer[];
  onChange: (form: BackfillForm) => void;
  onStarted: (id: BackfillId) => void;
  onClose: () => void;
}): ReactNode {
  const { form, section, offers } = props;
  const spec = specOf(props.page, section, form, offers.length > 0);
  const set = (change: Partial<BackfillForm>): void => props.onChange({ ...form, ...change });
  const preview = usePreview(spec);
  const starting = useAction();
  const isReady = preview.isSuccess && preview.data.stages.length > 0 && !starting.busy;
  const begin = (): void => {
    if (typeof spec !== "string") starting.start(extension.startBackfill(spec), props.onStarted);
  };
  const whole = useMemo(() => rangeAround(section, section.keys), [section]);
  const latest = section.keys.at(-1) ?? "";
  const checkboxes = (
    <div className="toolbar backfill-assets">
      {offers.map(({ asset, partitioned }) => (
        <Checkbox
          key={asset}
          label={partitioned ? asset : `${asset}, once`}
          value={form.assets.includes(asset)}
          onChange={(on) =>
            set({
              assets: on ? [...form.assets, asset] : form.assets.filter((other) => other !== asset),
            })
          }
        />
      ))}
    </div>
  );

  const problem = preview.error?.message ?? starting.problem;
  const footer = (
    <>
      {problem && <Problem>{problem}</Problem>}
      <Button primary icon="play" disabled={!isReady} onPress={begin}>
        Start
      </Button>
      {preview.isSuccess && <span className="muted">{totalsOf(preview.data)}</span>}
    </>
  );
  const letters = Math.max(whole.from.length, whole.to.length, form.from.length, form.to.length);

  return (
    <Dock title="Backfill" onClose={props.onClose} footer={footer}>
      <div className="backfill-fields">
        <Field name="From" letters={letters}>
          <TextField
            label="From"
            value={form.from}
            placeholder={whole.from}
            onChange={(from) => set({ from })}
          />
        </Field>
        <Field name="To" letters={letters}>
          <TextField
            label="To"
            value={form.to}
            placeholder={whole.to}
            onChange={(to) => set({ to })}
          />
        </Field>
        <div className="toolbar backfill-presets">
          <Link onPress={() => set({ from: latest, to: latest })}>Latest</Link>
          <Link onPress={() => set(whole)}>All</Link>
        </div>
        <Field name="Run">
          <Dropdown
            label="Which partitions"
            value={form.filter}
            options={Object.entries(filters).map(([value, { text }]) => ({
              value: value as BackfillForm["filter"],
              text,
            }))}
            onChange={(filter) => set({ filter })}
          />
        </Field>
        <Field name="At a time">
          <TextField
            label="Runs at a time"
            value={form.parallel}
            placeholder={preview.isSuccess ? String(preview.data.parallel) : ""}
            onChange={(parallel) => set({ parallel })}
          />
        </Field>
      </div>
      {offers.length > maxUnfoldedOffers ? (
        <details>
          <summary>
            {form.assets.length} of {counted(offers.length, "asset")}
          </summary>
          {checkboxes}
        </details>
      ) : (
        offers.length > 1 && checkboxes
      )}
      <details className="backfill-more">
        <summary>Config and tags</summary>
        <TextArea
          label="Run config"
          rows={3}
          placeholder="Run config, as YAML"
          value={form.config}
          onChange={(config) => set({ config })}
        />
        <TextArea
          label="Tags"
          rows={2}
          placeholder="One key=value on each line"
          value={form.tags}
          onChange={(tags) => set({ tags })}
        />
      </details>
      <PreviewView preview={preview} />
    </Dock>
  );
}

/** With `letters`, it is as wide as a text of that length needs. */
function Field(props: { name: string; letters?: number; children: ReactNode }): ReactNode {
  const { name, letters, children } = props;
  return (
    <div className="backfill-field" style={{ width: letters && `max(136px, ${letters + 5}ch)` }}>
      <span className="muted" aria-hidden>
        {name}
      </span>
      {children}
    </div>
  );
}

function PreviewView({ preview }: { preview: UseQueryResult<BackfillPreview> }): ReactNode {
  if (preview.isError) return null;
  if (preview.isPending) return <p className="muted backfill-plan">Working out what will run…</p>;
  const { stages, notices } = preview.data;
  return (
    <div className="backfill-plan">
      {stages.length === 0 && (
        <p>
          No partition in the range is in that state. To run them again, choose “{filters.all.text}
          ”.
        </p>
      )}
      <ol aria-label="What will run">
        {stages.map(({ title, ranges, runs, sequential }, index) => (
          <li key={index}>
            {title}{" "}
            <span className="muted">
              {ranges.length === 0
                ? "once"
                : `${describeRanges(ranges, 10)} in ${counted(runs, "run")}`}
              {sequential && ", one after another"}
            </span>
          </li>
        ))}
      </ol>
      {notices.map((notice) => (
        <p key={notice} className="backfill-remark">
          <Icon name="info" /> {notice}
        </p>
      ))}
    </div>
  );
}

function Problem({ children }: { children: string }): ReactNode {
  return (
    <p role="alert" className="backfill-remark">
      <Icon name="error" tone="bad" />
      <span>
        <Quoted text={children} />
      </span>
    </p>
  );
}

function totalsOf({ stages }: BackfillPreview): string {
  const sum = (of: "runs" | "steps"): number =>
    stages.reduce((total, stage) => total + stage[of], 0);
  return `${counted(sum("runs"), "run")}, ${counted(sum("steps"), "step")}`;
}

/** A string says what is wrong with the form. */
function usePreview(spec: BackfillSpec | string): UseQueryResult<BackfillPreview> {
  const preview = (): Promise<Outcome<BackfillPreview>> =>
    typeof spec === "string" ? Promise.reject(new Error(spec)) : extension.previewBackfill(spec);
  return useCodeQuery([spec], preview, { delayMs: typingMs });
}
