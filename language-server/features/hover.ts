/** Hovers for assets, resources and groups. */
import type { Hover, Position } from "vscode-languageserver";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { worstOf } from "../../common/model/check-verdicts.ts";
import { counted } from "../../common/model/counted.ts";
import { describeFreshness } from "../../common/model/freshness.ts";
import { editedPlace, explainOutdated } from "../../common/model/outdated.ts";
import type { Analysis } from "../analysis/analysis.ts";
import { spanOf } from "../analysis/syntax/source.ts";
import type { Workspace } from "../analysis/workspace.ts";
import { code, localTime, plain, prose } from "./core/markdown.ts";
import { locationOf, uriOf } from "./core/server.ts";
import { describeAttempt, describeRows, stalenessOf, type Statuses } from "./core/statuses.ts";
import { mentionsAt, type Subject } from "./navigation/mentions.ts";
import { findAsset } from "./navigation/references.ts";

// More names than this are given as a count.
const maxNames = 8;

export function hoverAt(
  workspace: Workspace,
  statuses: Statuses,
  file: string,
  position: Position,
): Hover | undefined {
  const found = mentionsAt(workspace, file, position);
  const [first, second] = found?.mentions ?? [];
  if (!found || !first) return undefined;
  const names = found.mentions.map(({ subject }) => subject.name);
  const paragraphs = second
    ? [`**${counted(names.length, first.subject.is)}** ${listed(names)}`]
    : describe(workspace, statuses, found.analysis, first.subject);
  const value = paragraphs.filter(Boolean).join("\n\n");
  return value
    ? { contents: { kind: "markdown", value }, range: locationOf(spanOf(first.at)).range }
    : undefined;
}

function describe(
  workspace: Workspace,
  statuses: Statuses,
  analysis: Analysis,
  subject: Subject,
): (string | undefined)[] {
  if (subject.is === "asset") return describeAsset(workspace, statuses, analysis, subject.name);
  const { assets, resources } = analysis.graph;
  if (subject.is === "group") {
    const members = assets.filter(({ group }) => group === subject.name);
    return [
      `**Group** ${code(subject.name)}`,
      fact(counted(members.length, "asset"), listed(members.map(({ key }) => key))),
    ];
  }
  const resource = resources.find(({ key }) => key === subject.name);
  if (!resource) return [];
  const users = assets
    .filter((asset) => asset.resources.includes(resource.key))
    .map(({ key }) => key);
  const heading = [`**Resource** ${code(resource.key)}`, resource.type && code(resource.type)]
    .filter(Boolean)
    .join(" · ");
  return [heading, prose(resource.description), fact("Used by", listed(users))];
}

function describeAsset(
  workspace: Workspace,
  statuses: Statuses,
  home: Analysis,
  key: AssetKey,
): (string | undefined)[] {
  const found = findAsset(workspace, home, key);
  if (!found) return [];
  const { asset, analysis } = found;
  const { graph, location } = analysis;
  const downstream = workspace.locations.flatMap((each) =>
    each.graph.assets.filter(({ deps }) => deps.includes(key)),
  );
  const status = statuses.of(location.root, key);
  const heading = [
    `**${asset.execution === "external" ? "External asset" : "Asset"}** ${code(key)}`,
    asset.group !== "default" && `group ${code(asset.group)}`,
    ...asset.kinds.map(plain),
    analysis !== home && `in ${code(location.name)}`,
  ];
  const facts = [
    fact("Partitions", plain(asset.partitions?.summary ?? "")),
    fact("Upstream", listed(asset.deps)),
    fact("Downstream", listed(downstream.map((child) => child.key))),
    fact(
      "Checks",
      listed(graph.checks.filter((check) => check.asset === key).map(({ name }) => name)),
    ),
    fact(
      "Jobs",
      listed(
        graph.jobs
          .filter((job) => job.kind === "assets" && job.assets.includes(key))
          .map(({ name }) => name),
      ),
    ),
    fact("Runs on the queue", asset.queue && code(asset.queue)),
    fact("Automation", asset.automation && code(asset.automation)),
    fact("Last result", status && plain(describeResult(status))),
    fact("Outdated", status && linkedReason(status)),
  ];
  return [
    heading.filter(Boolean).join(" · "),
    prose(asset.description),
    facts.filter(Boolean).join("  \n"),
  ];
}

function linkedReason(status: AssetStatus): string | undefined {
  const outdated = stalenessOf(status);
  if (!outdated) return undefined;
  const [words, place] = [plain(explainOutdated(outdated)), editedPlace(outdated)];
  return place ? `[${words}](<${uriOf(place.file)}#L${place.line + 1}>)` : words;
}

function describeResult(status: AssetStatus): string {
  const { attempt, latest, partitions } = status;
  const last = attempt ?? latest;
  const when = last && localTime(last.at);
  return [
    [
      attempt ? describeAttempt(attempt).words : latest && "materialized",
      last?.partition && `for ${last.partition}`,
      when && `at ${when}`,
    ]
      .filter(Boolean)
      .join(" "),
    describeRows(status),
    worstOf(status.checks)?.words,
    partitions && `${partitions.materialized} of ${counted(partitions.total, "partition")}`,
    describeFreshness(status.freshness),
  ]
    .filter(Boolean)
    .join(", ");
}

const fact = (name: string, text: string | undefined): string | undefined =>
  text ? `${name}: ${text}` : undefined;

function listed(names: string[]): string {
  const more = names.length > maxNames ? ` and ${names.length - maxNames} more` : "";
  return names.slice(0, maxNames).map(code).join(", ") + more;
}
