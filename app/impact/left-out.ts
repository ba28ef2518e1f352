/**
 * Definitions that the source spells out and no location holds. An environment variable may decide that,
 * and a reviewer's variables are seldom those of production.
 */
import type { Repository } from "../../language-server/analysis/dagster/repository.ts";
import { spanOf, type Place } from "../../language-server/analysis/syntax/source.ts";
import type {
  Expression,
  FunctionNode,
  Statement,
} from "../../language-server/analysis/syntax/tree.ts";
import { walk } from "../../language-server/analysis/syntax/walk.ts";
import { keyAt, statementsIn } from "./statements.ts";
import type { Blind, Side, Site } from "./side.ts";

interface Spelled extends Omit<Blind, "reason"> {
  hash: string | undefined;
  isHeld: boolean;
}

const assetDecorator = /^(\w+_)?assets?$/;

/** Those that the branch adds, removes or edits. */
export function leftOutChanges(base: Side, head: Side): Blind[] {
  const mayVary = (sites: Site[]): boolean => sites.some(({ keys }) => keys.unread.readsOutside);
  const stateOf = ({ sites }: Side): string => sites.map(({ keys }) => keys.unread.hash).join();
  if (stateOf(base) === stateOf(head) || !mayVary([...base.sites, ...head.sites])) return [];
  const [before, now] = [spelledIn(base), spelledIn(head)];
  return [...new Map([...before, ...now])].flatMap(([id, { label, file, line }]) => {
    const [old, current] = [before.get(id), now.get(id)];
    if (old?.isHeld === true || current?.isHeld === true || old?.hash === current?.hash) return [];
    const change = old && current ? "changed" : old ? "was removed" : "is new";
    const reason = `it ${change}, but no code location holds it with the variables that are set here`;
    return { label, file, line, reason };
  });
}

/** By file and name. Two arms of a branch may each define the name. */
function spelledIn(side: Side): Map<string, Spelled> {
  const held = new Set(side.sites.flatMap(({ analysis }) => functionsOf(analysis.repository)));
  const heldNames = new Set(
    side.sites
      .flatMap(({ graph }) => [...graph.jobs, ...graph.schedules, ...graph.sensors])
      .map(({ name }) => name),
  );
  const found = new Map<string, Spelled>();
  const note = (site: Site, label: string, at: Place, isOwnHeld: boolean): void => {
    const { file, start } = spanOf(at);
    const id = `${file}\n${label}`;
    const isHeld = isOwnHeld || found.get(id)?.isHeld === true;
    const hash = isHeld ? undefined : keyAt(site, at)?.hash;
    if (isHeld || hash) found.set(id, { label, file, line: start.line, isHeld, hash });
  };
  for (const site of side.sites) {
    for (const { name, at } of jobsAndTriggersIn(site))
      if (name !== undefined) note(site, name, at, heldNames.has(name));
    for (const file of statementsIn(site).keys())
      for (const node of side.isBroken(file) ? [] : decoratedIn(side.statementsOf(file)))
        note(site, node.name.id, node.name, held.has(node));
  }
  return found;
}

function jobsAndTriggersIn({ analysis }: Site): { name?: string; at: Place }[] {
  return [...analysis.modules()]
    .flatMap(([file, { unit }]) => (analysis.imports(file) ? unit.definitions : []))
    .flatMap((each) =>
      each.kind === "asset-job" ||
      each.kind === "job" ||
      each.kind === "schedule" ||
      each.kind === "sensor"
        ? each
        : [],
    );
}

function decoratedIn(statements: Statement[]): FunctionNode[] {
  const found: FunctionNode[] = [];
  walk(statements, (node) => {
    if (node.kind === "function" && node.decorators.some(makesAssets)) found.push(node);
    return "body" in node || node.kind === "match";
  });
  return found;
}

function functionsOf({ assetDefinitions }: Repository): FunctionNode[] {
  return assetDefinitions.flatMap(({ fn }) => fn?.node ?? []);
}

function makesAssets(decorator: Expression): boolean {
  if (decorator.kind === "call") return makesAssets(decorator.callee);
  const name = decorator.kind === "attribute" ? decorator.name : decorator;
  return name.kind === "name" && assetDecorator.test(name.id);
}
