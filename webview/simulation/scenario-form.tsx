/** How far to look ahead, and what to suppose. */
import { useId, type ReactNode } from "react";
import type { Graph } from "../../common/model/graph.ts";
import { waysToSayWhen } from "../../common/model/simulation-words.ts";
import { Button, Checkbox, Dropdown, IconButton, TextField } from "../toolkit.tsx";
import type { ScenarioDraft, SuppositionDraft } from "./scenario-draft.ts";

const outcomes: { value: SuppositionDraft["outcome"]; text: string }[] = [
  { value: "materialized", text: "is materialized" },
  { value: "fails", text: "fails" },
];

export function ScenarioForm(props: {
  graph: Graph;
  draft: ScenarioDraft;
  onChange: (draft: ScenarioDraft) => void;
  onSubmit: () => void;
}): ReactNode {
  const { graph, draft } = props;
  const { suppositions, without } = draft;
  const assetList = useId();
  const change = (part: Partial<ScenarioDraft>): void => props.onChange({ ...draft, ...part });
  const add = (): void => {
    const id = (suppositions.at(-1)?.id ?? 0) + 1;
    const added = { id, asset: "", partition: "", outcome: "materialized", when: "+1h" } as const;
    change({ suppositions: [...suppositions, added] });
  };
  const names = new Set([...graph.schedules, ...graph.sensors].map(({ name }) => name));

  return (
    <div
      className="scenario"
      onKeyDown={({ key, target }) => {
        const isText = (target as Element).matches("input, vscode-text-field");
        if (key === "Enter" && isText) props.onSubmit();
      }}
    >
      <div className="toolbar scenario-numbers">
        <span>
          The next
          <TextField label="Hours" value={draft.hours} onChange={(hours) => change({ hours })} />
          hours,
        </span>
        <span>
          with runs of
          <TextField
            label="Minutes for each run"
            value={draft.runMinutes}
            onChange={(runMinutes) => change({ runMinutes })}
          />
          min
        </span>
        <Checkbox
          label="Include what is off"
          value={!draft.onlyOn}
          onChange={(all) => change({ onlyOn: !all })}
        />
        <Button icon="add" onPress={add}>
          Suppose
        </Button>
      </div>
      {names.size > 1 && (
        <details>
          <summary>
            Schedules and sensors{without.length > 0 && `, without ${without.join(", ")}`}
          </summary>
          <div className="toolbar links">
            {[...new Set([...names, ...without])].map((name) => (
              <Checkbox
                key={name}
                label={name}
                value={!without.includes(name)}
                onChange={(kept) =>
                  change({
                    without: kept ? without.filter((each) => each !== name) : [...without, name],
                  })
                }
              />
            ))}
          </div>
        </details>
      )}
      {suppositions.map((typed) => (
        <SuppositionRow
          key={typed.id}
          {...{ graph, typed, assetList }}
          onChange={(edited) =>
            change({
              suppositions: suppositions.flatMap((it) => (it === typed ? (edited ?? []) : it)),
            })
          }
        />
      ))}
      {suppositions.length > 0 && (
        <>
          <p className="muted">A time is local, and may be {waysToSayWhen}.</p>
          <datalist id={assetList}>
            {graph.assets.map(({ key }) => (
              <option key={key} value={key} />
            ))}
          </datalist>
        </>
      )}
    </div>
  );
}

function SuppositionRow(props: {
  graph: Graph;
  typed: SuppositionDraft;
  assetList: string;
  /** With nothing, it is removed. */
  onChange: (edited?: SuppositionDraft) => void;
}): ReactNode {
  const { typed } = props;
  const change = (part: Partial<SuppositionDraft>): void => props.onChange({ ...typed, ...part });
  const asset = props.graph.assets.find(({ key }) => key === typed.asset.trim());
  // The source may not show the asset, or another location may define it.
  const isKnown = asset && asset.execution !== "external";
  const mayHavePartitions = isKnown ? asset.partitions !== undefined : typed.asset !== "";
  return (
    <div className="toolbar supposition" role="group" aria-label="Supposition">
      <input
        autoFocus
        aria-label="Asset"
        placeholder="Asset"
        list={props.assetList}
        value={typed.asset}
        onChange={({ target }) => change({ asset: target.value, partition: "" })}
      />
      {mayHavePartitions && (
        <TextField
          label="Partition"
          placeholder="Latest partition"
          value={typed.partition}
          onChange={(partition) => change({ partition })}
        />
      )}
      <Dropdown
        label="Outcome"
        options={outcomes}
        value={typed.outcome}
        onChange={(outcome) => change({ outcome })}
      />
      <span>
        at
        <TextField label="Time" value={typed.when} onChange={(when) => change({ when })} />
        <IconButton icon="close" label="Remove" onPress={() => props.onChange()} />
      </span>
    </div>
  );
}
