/** Where the source names assets, resources and groups. Navigation, hover and renaming start here. */
import type { Position } from "vscode-languageserver";
import { cachedBy, uniqueBy } from "../../../common/collections.ts";
import { assetKey, type AssetKey } from "../../../common/model/asset-key.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import { partsOf } from "../../analysis/dagster/keys.ts";
import type { Key, Query } from "../../analysis/dagster/model.ts";
import { resourceUses } from "../../analysis/dagster/parameters.ts";
import type { Repository } from "../../analysis/dagster/repository.ts";
import { given, stringOf } from "../../analysis/evaluator/read.ts";
import type { Unit } from "../../analysis/evaluator/unit.ts";
import { isSequence } from "../../analysis/evaluator/values.ts";
import { covers, spanOf, type Place } from "../../analysis/syntax/source.ts";
import type { Expression } from "../../analysis/syntax/tree.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { nodeMentions } from "./dbt.ts";
import { impliedInputs } from "./inputs.ts";
import { keysInArguments } from "./key-arguments.ts";
import { unitsIn, withUnlisted } from "./unlisted.ts";

export type Subject = { is: "asset"; name: AssetKey } | { is: "resource" | "group"; name: string };

export interface Mention {
  subject: Subject;
  at: Place;
  defines?: boolean;
  /** A Python name that stands for the subject. Following it is the Python extension's job. */
  isVariable?: boolean;
}

/** The part of a code location that may mention something. */
export interface Reach {
  analysis: Analysis;
  /** Python files, tests and scripts too. */
  files: string[];
  /** With the assets of those files that it does not hold yet. */
  repository: Repository;
}

function reachIn(analysis: Analysis, files: string[]): Reach {
  return { analysis, files, repository: withUnlisted(analysis, files) };
}

const isSame = (a: Subject, b: Subject): boolean => a.is === b.is && a.name === b.name;

/** A place in a factory can stand for several subjects. */
export function mentionsAt(
  workspace: Workspace,
  file: string,
  position: Position,
): { analysis: Analysis; mentions: Mention[] } | undefined {
  const analysis = workspace.analysisOf(file);
  if (!analysis) return undefined;

  const found = distinct(
    mentionsIn(reachIn(analysis, file.endsWith(".py") ? [file] : [])).filter(
      ({ at }) => at.source.file === file && covers(spanOf(at), position),
    ),
  );
  const narrowest = found.reduce((size, { at }) => Math.min(size, at.end - at.start), Infinity);
  const mentions = found.filter(({ at }) => at.end - at.start === narrowest);
  return mentions.length > 0 ? { analysis, mentions } : undefined;
}

/** Assets are shared between code locations. */
export function reachOf(workspace: Workspace, home: Analysis, subject: Subject): Reach[] {
  const word = subject.name.replace(/.*\//, "");
  const files = workspace
    .files()
    .filter((file) => file.endsWith(".py") && workspace.text(file)?.includes(word));
  const reach = (analysis: Analysis): Reach =>
    reachIn(
      analysis,
      files.filter((file) => workspace.analysisOf(file) === analysis),
    );
  const own = reach(home);
  if (subject.is !== "asset") return [own];
  const tokensIn = ({ assetsByKey }: Repository): Place[] =>
    (assetsByKey.get(subject.name) ?? []).flatMap(({ definition, spec }) =>
      definition ? spec.key.token : [],
    );
  const ours = tokensIn(own.repository);
  // Another location that defines the same key with other code has an asset of its own.
  const others = workspace.locations.filter((each) => {
    const theirs = each === home || ours.length === 0 ? [] : tokensIn(each.repository);
    return each !== home && (theirs.length === 0 || theirs.some((at) => ours.includes(at)));
  });
  return [own, ...others.map(reach)];
}

export function mentionsWithin(reach: Reach[], subject: Subject): Mention[] {
  return distinct(reach.flatMap(mentionsIn).filter((mention) => isSame(mention.subject, subject)));
}

/** The location's own mentions, and those in the functions of its files. */
function mentionsIn({ analysis, files, repository }: Reach): Mention[] {
  const resolved = resolvedMentions(repository);
  const units = [analysis.assemblyUnit, ...unitsIn(analysis, files)];
  const evaluated = new Set(units.flatMap(({ keys }) => keys.map(({ at }) => at)));
  const others = [
    ...units.flatMap(unitMentions),
    ...files.flatMap((file) => keysInArguments(analysis, file, evaluated)).map(keyMention),
  ];
  // A key as it is written may get a prefix later, and then the location knows better.
  return [...resolved.mentions, ...others.filter(({ at }) => !resolved.places.has(at))];
}

const resolvedMentions = cachedBy((repository: Repository) => {
  const mentions: Mention[] = [];
  for (const { key: name, spec, definition, upstream } of repository.assets) {
    const subject = { is: "asset", name } as const;
    const { token } = spec.key;
    mentions.push({ subject, at: token, defines: true, isVariable: token === spec.fn?.at });
    const functionName = definition?.fn?.node.name;
    if (functionName && functionName !== token)
      mentions.push({ subject, at: functionName, isVariable: true });
    const group = stringOf(spec.group);
    if (spec.group && group !== undefined)
      mentions.push({ subject: { is: "group", name: group }, at: spec.group.at, defines: true });
    for (const { key, dependency } of upstream) {
      const target = { is: "asset", name: key } as const;
      const { at, parameter, via } = dependency;
      const isOwnToken = !repository.assetsByKey
        .get(key)
        ?.some((each) => each.spec.key.token === dependency.key.token);
      if (isOwnToken && dependency.key.token !== spec.at)
        mentions.push({ subject: target, at: dependency.key.token });
      if (via === "ins" && parameter)
        mentions.push({ subject: target, at: parameter.at, isVariable: true });
      if (via === "deps" && ["name", "attribute"].includes((at as Expression).kind))
        mentions.push({ subject: target, at, isVariable: true });
    }
  }
  for (const { key: name, at } of nodeMentions(repository))
    if (name !== undefined) mentions.push({ subject: { is: "asset", name }, at });
  for (const { key: name, at, parameter } of impliedInputs(repository))
    mentions.push({ subject: { is: "asset", name }, at, isVariable: at === parameter?.at });
  const defined = new Set(mentions.map(({ at }) => at));
  const keys = [
    ...repository.checks.map(({ check }) => check.asset),
    ...repository.jobs.flatMap(({ named }) => named),
  ];
  for (const key of keys) if (!defined.has(key.token)) mentions.push(keyMention(key));
  for (const { key, at } of repository.resources.values())
    mentions.push({ subject: { is: "resource", name: key }, at, defines: true });
  for (const { key, at } of repository.assetDefinitions.flatMap(({ resources }) => resources))
    mentions.push({ subject: { is: "resource", name: key }, at });

  return { mentions, places: new Set(mentions.map(({ at }) => at)) };
});

const keyMention = ({ key, token }: Key): Mention => ({
  subject: { is: "asset", name: key },
  at: token,
});

function unitMentions({ keys, calls, members, definitions }: Unit): Mention[] {
  const mentions = keys
    .filter(({ token }) => (token as Expression).kind !== "name")
    .map(keyMention);
  for (const call of calls) {
    const written = given(call, "asset_key");
    const parts = written && written.kind !== "key" ? partsOf(written) : undefined;
    const token = isSequence(written) ? written.items.at(-1) : written;
    if (parts && token)
      mentions.push({ subject: { is: "asset", name: assetKey(parts) }, at: token.at });
  }
  for (const { of, name, at } of members) {
    const node = at as Expression;
    const isResource =
      of.kind === "member" && of.name === "resources" && of.of.kind === "placeholder";
    if (isResource && node.kind === "attribute")
      mentions.push({ subject: { is: "resource", name }, at: node.name });
  }
  for (const definition of definitions) {
    if (definition.kind === "asset-job")
      mentions.push(...groupMentions(definition.selection.query));
    if (!["op", "schedule", "sensor", "resource"].includes(definition.kind)) continue;
    for (const { key, at } of resourceUses(definition.call, definition.fn))
      mentions.push({ subject: { is: "resource", name: key }, at });
  }
  return mentions;
}

function groupMentions(query: Query): Mention[] {
  if (query.is === "attribute")
    return query.name === "group"
      ? [{ subject: { is: "group", name: query.value }, at: query.at }]
      : [];
  if ("left" in query) return [...groupMentions(query.left), ...groupMentions(query.right)];
  return "of" in query ? groupMentions(query.of) : [];
}

function distinct(mentions: Mention[]): Mention[] {
  return uniqueBy(
    mentions,
    ({ subject, at }) => `${at.start} ${subject.is} ${subject.name} ${at.source.file}`,
  );
}
