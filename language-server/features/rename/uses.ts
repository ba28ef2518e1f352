/** All that spells an asset's name. Renaming edits it, and Find All References lists it. */
import type { Position } from "vscode-languageserver";
import { uniqueBy } from "../../../common/collections.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import { covers, spanOf, textOf, type Place } from "../../analysis/syntax/source.ts";
import { walk } from "../../analysis/syntax/walk.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { lastPart } from "../core/asset-names.ts";
import { namedInputs, type NamedInput } from "../navigation/inputs.ts";
import { mentionsWithin, reachOf, type Mention, type Reach } from "../navigation/mentions.ts";
import { withUnlisted } from "../navigation/unlisted.ts";
import { variableAt, variableUses, type Variable } from "../navigation/variables.ts";
import { inputNameUses, opNamesOf, opNameUses, outputNameUses, type DerivedName } from "./names.ts";
import { keywordsFor } from "./parameters.ts";

export interface AssetUses {
  key: AssetKey;
  reach: Reach[];
  /** Where the key is written, though perhaps not spelled out. */
  mentions: Mention[];
  inputs: NamedInput[];
  ops: DerivedName[];
  /** Where the name of its op, its output or an input is written. */
  derived: Place[];
  /** Those of them that name an op, as run config does. */
  configured: Place[];
  /** The functions and parameters that the name is tied to, and the imports of those. */
  variables: Variable[];
  imported: Place[];
  /** Each holds the name and nothing else. */
  places: Place[];
  /** Python names that may stand for one of the variables. */
  unsure: Place[];
}

export function usesOf(workspace: Workspace, home: Analysis, key: AssetKey): AssetUses {
  const subject = { is: "asset", name: key } as const;
  const reach = reachOf(workspace, home, subject);
  const mentions = mentionsWithin(reach, subject).filter(
    ({ isVariable, defines }) => !isVariable || defines,
  );
  const located = reach.map(({ analysis, repository }) => {
    const assets = repository.assetsByKey.get(key) ?? [];
    const inputs = namedInputs(repository).filter((input) => input.key === key);
    const ops = opNamesOf(repository, key);
    const configured = opNameUses(workspace, analysis, ops);
    const derived = [
      ...configured,
      ...assets.flatMap((asset) => outputNameUses(analysis, asset)),
      ...inputs.flatMap((input) => inputNameUses(analysis, input)),
    ];
    return { inputs, ops, derived, configured };
  });
  const inputs = located.flatMap((each) => each.inputs);
  const derived = located.flatMap((each) => each.derived);
  const spelled = mentions.flatMap(({ at }) => nameIn(at, lastPart(key)) ?? []);
  const tied = [...spelled, ...inputs.flatMap(({ parameter }) => parameter?.at ?? [])].flatMap(
    (at) => variableAt(workspace, at) ?? [],
  );
  const python = uniqueBy(tied, ({ owner }) => owner).map((each) => pythonUses(workspace, each));
  const keywords = keywordsFor(workspace, tied);
  const places = [
    ...spelled,
    ...python.flatMap((each) => each.places),
    ...keywords.sure,
    ...derived,
  ];
  return {
    key,
    reach,
    mentions,
    inputs,
    ops: located.flatMap(({ ops }) => ops),
    derived,
    configured: located.flatMap(({ configured }) => configured),
    variables: python.flatMap(({ variables }) => variables),
    imported: python.flatMap(({ imported }) => imported),
    places: uniqueBy(places, ({ start, source }) => `${start} ${source.file}`),
    unsure: [...python.flatMap(({ unsure }) => unsure), ...keywords.unsure],
  };
}

/** The uses of the asset that is spelled at this position, however far from its key that is. */
export function usesAt(
  workspace: Workspace,
  file: string,
  position: Position,
): { uses: AssetUses; at: Place } | undefined {
  const [home, source] = [workspace.analysisOf(file), workspace.source(file)];
  if (!home || !source) return undefined;
  const offset = source.offsetAt(position);
  const line = source.text.slice(offset - position.character, offset);
  const word = [/\w*$/.exec(line), /^\w*/.exec(source.text.slice(offset))].join("");
  const mayDefine = workspace
    .files()
    .filter((each) => each.endsWith(".py") && workspace.text(each)?.includes(`def ${word}(`));
  const files = [...new Set([...mayDefine, ...(file.endsWith(".py") ? [file] : [])])];

  for (const analysis of new Set([home, ...workspace.locations])) {
    const own = files.filter((each) => workspace.analysisOf(each) === analysis);
    for (const key of withUnlisted(analysis, own).assetsByKey.keys()) {
      // The name of an op or an input has more around the asset's.
      if (!`_${word}_`.includes(`_${lastPart(key)}_`)) continue;
      const uses = usesOf(workspace, analysis, key);
      const at = uses.places.find(
        (each) => each.source.file === file && covers(spanOf(each), position),
      );
      if (at) return { uses, at };
    }
  }
  return undefined;
}

function pythonUses(
  workspace: Workspace,
  variable: Variable,
): Pick<AssetUses, "variables" | "imported" | "places" | "unsure"> {
  const { variables, imported, attributes, unsure } = variableUses(workspace, variable);
  const places = [
    ...variables.flatMap(({ occurrences }) => occurrences.map(({ name }) => name)),
    ...variables.flatMap(exportsOf),
    ...imported,
    ...attributes.map(({ name }) => name),
  ];
  return { variables, imported, places, unsure };
}

/** A module's variable in its `__all__`. */
function exportsOf({ file, owner, id }: Variable): Place[] {
  const found: Place[] = [];
  walk(owner.parent ? [] : file.body, (statement) => {
    if (!textOf(statement).startsWith("__all__")) return /^(if|try)$/.test(statement.kind);
    walk([statement], (node) => {
      const at = node.kind === "str" && node.value === id && nameIn(node, id);
      if (at) found.push(at);
      return true;
    });
    return false;
  });
  return found;
}

/** The part of a name or a plain string that spells `name`, at its end. */
export function nameIn(at: Place, name: string): Place | undefined {
  const text = textOf(at);
  const bare = text.replace(/["']+$/, "");
  const before = bare.slice(0, -name.length);
  const isSpelled =
    bare.endsWith(name) && /(^|["'/.]|__)$/.test(before) && !/^[rR]?[fF]["']/.test(text);
  return isSpelled
    ? { source: at.source, start: at.start + before.length, end: at.start + bare.length }
    : undefined;
}
