/** The hover on an automation condition. Only the extension can have one explained. */
import type { Hover, Position } from "vscode-languageserver";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { describeVerdict, markOf, rowsOf, titleOf } from "../../common/model/condition-tree.ts";
import { describeSensor } from "../../common/model/condition-words.ts";
import { counted } from "../../common/model/counted.ts";
import type { Explanation } from "../../common/model/explanation.ts";
import type { Commands } from "../../common/protocol/commands.ts";
import { conditionHeading, type ServerRequests } from "../../common/protocol/language-server.ts";
import type { ResolvedAsset } from "../analysis/dagster/repository.ts";
import { argumentOf } from "../analysis/evaluator/read.ts";
import { covers, spanOf, type Place } from "../analysis/syntax/source.ts";
import type { Workspace } from "../analysis/workspace.ts";
import { code, codeBlock, localTime, plain } from "./core/markdown.ts";
import { locationOf } from "./core/server.ts";

const maxRows = 30;

export async function conditionHoverAt(
  workspace: Workspace,
  latest: ServerRequests["daglens/explanation"],
  file: string,
  position: Position,
): Promise<Hover | undefined> {
  const analysis = workspace.analysisOf(file);
  if (!analysis) return undefined;
  const found = analysis.repository.assets.flatMap((asset) => {
    const at = placesOf(asset).find(
      (place) => place.source.file === file && covers(spanOf(place), position),
    );
    return at ? { at, asset: asset.key } : [];
  });
  const [first, second] = found;
  if (!first) return undefined;
  const { location } = analysis;
  const assets = found.map(({ asset }) => asset);
  const explanation = second ? undefined : await latest({ location, asset: first.asset });
  const subject = second ? counted(assets.length, "asset") : code(first.asset);
  const ask = (text: string): string => link(text, location, assets);
  const body = explanation
    ? describe(explanation, ask("Explain again"))
    : [`${ask(second ? "Explain one…" : "Explain")} (this imports your code)`];
  const value = [`${conditionHeading} of ${subject}`, ...body].join("\n\n");
  return { contents: { kind: "markdown", value }, range: locationOf(spanOf(first.at)).range };
}

/** Where the condition is built, and the argument that hands it to the asset. */
function placesOf({ spec, definition }: ResolvedAsset): Place[] {
  if (!spec.automation || !definition) return [];
  // An integration's call is made up, and its arguments stand at the model.
  const written = spec.integration ? [] : ["automation_condition", "auto_materialize_policy"];
  return [...written.flatMap((name) => argumentOf(spec.call, name)?.at ?? []), spec.automation.at];
}

/** The tree comes last, since a hover shows only its first lines without scrolling. */
function describe(explanation: Explanation, again: string): string[] {
  const rows = rowsOf(explanation.tree, { brief: true }).map(
    ({ depth, part }) =>
      `${"  ".repeat(depth)}${markOf(part)} ${titleOf(part)}  ${describeVerdict(part)}`,
  );
  const rest = rows.length > maxRows ? [`and ${rows.length - maxRows} more`] : [];
  return [
    plain([explanation.sentence, describeSensor(explanation)].filter(Boolean).join(" ")),
    ...(explanation.notices ?? []).map(plain),
    `As of ${localTime(explanation.at)} · ${again}`,
    codeBlock([...rows.slice(0, maxRows), ...rest]),
  ];
}

function link(text: string, location: CodeLocation, assets: AssetKey[]): string {
  const argument: Commands["daglens.explain"] = { location, assets };
  // The editor decodes the query twice, and a bracket would end the link.
  const json = JSON.stringify([argument]).replace(
    /[%()]/g,
    (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`,
  );
  return `[${text}](command:daglens.explain?${encodeURIComponent(json)})`;
}
