/** Joins the nodes of all packages into one graph, and lets a stored manifest fill in what is unread. */
import { groupBy } from "../../../common/collections.ts";
import { unknown, type Unknown } from "../evaluator/values.ts";
import { isUnread, unread, type Mapping } from "../jinja/engine.ts";
import { textIn, textsIn } from "./data.ts";
import type { Draft } from "./drafts.ts";
import type { LastParse } from "./last-parse.ts";
import { isBuilt, isSource, isTest } from "./nodes.ts";
import type { DbtGraph, DbtNode, LinkedReference, Properties, Reference } from "./nodes.ts";
import { plainName } from "./packages.ts";
import type { Project } from "./project.ts";
import { parentIdsOf, type StoredGraph } from "./stored.ts";
import { decisive } from "./unrendered.ts";

export function link(
  project: Project,
  drafts: Draft[],
  last: LastParse,
  hasBrokenFiles: boolean,
): Pick<DbtGraph, "nodes" | "gaps"> {
  const gaps: Unknown[] = [];
  const all = new Map(drafts.map((draft) => [draft, nodeOf(draft, last)]));
  const nodes = new Map<string, DbtNode>();
  for (const node of all.values()) {
    const { unique_id: id, name, config } = node.properties;
    if (isUnread(config.enabled) || isUnread(name)) {
      const what = isUnread(name) ? "a name" : `whether ${name} is enabled`;
      gaps.push(unknown(`only dbt can work out ${what}`, node.at));
    } else if (!/^false$/i.test(textIn(config.enabled) ?? JSON.stringify(config.enabled)))
      nodes.set(id, node);
  }
  const { borrowed, unread: unreadPackages } = borrow(
    project,
    project.absent.length > 0 ? last.graph() : undefined,
  );
  for (const node of borrowed) nodes.set(node.properties.unique_id, node);
  gaps.push(...unreadPackages);
  const addStoredParents = (node: DbtNode, from: DbtNode): void => {
    node.parents.push(...parentIdsOf(from).flatMap((id) => nodes.get(id) ?? []));
  };
  for (const node of borrowed) addStoredParents(node, node);

  const find = finder(project, all, borrowed, nodes, hasBrokenFiles || project.absent.length > 0);
  for (const [draft, node] of all) {
    const { unique_id: id, package_name: home } = node.properties;
    if (nodes.get(id) !== node) continue;
    node.references = draft.references.map((each) => ({ ...each, target: find(each, home) }));
    const subject = draft.subject && all.get(draft.subject);
    const targets = [...(subject ? [subject] : []), ...node.references.map(({ target }) => target)];
    node.parents = targets.filter(
      (each): each is DbtNode => typeof each !== "string" && nodes.has(each.properties.unique_id),
    );
    // dbt drops a test of something that is missing or disabled.
    if (isTest(node) && node.parents.length < targets.length) nodes.delete(id);
    const unsure = node.references.find(({ target }) => target === "unsure");
    const reason = draft.gap ?? (unsure && `${unsure.name} is not among the models that were read`);
    const known = reason === undefined ? undefined : last.node(node);
    if (known) addStoredParents(node, known);
    else if (reason !== undefined) node.gap = unknown(reason, node.at);
    node.parents = [...new Set(node.parents)];
  }
  return { nodes, gaps };
}

function nodeOf({ properties, at, describedAt }: Draft, last: LastParse): DbtNode {
  const missing = decisive.filter((name) => isUnread(properties.config[name]));
  const known = missing.length > 0 ? last.node({ properties, describedAt }) : undefined;
  return {
    properties: known ? completed(properties, known.properties, missing) : properties,
    at,
    describedAt,
    parents: [],
    references: [],
  };
}

function completed(own: Properties, stored: Properties, missing: string[]): Properties {
  const config: Mapping = { ...own.config };
  for (const name of missing) config[name] = stored.config[name] ?? null;
  const { schema = unread, alias = unread } = stored;
  const { meta, group, tags } = config;
  return { ...own, config, schema, alias, meta, group, tags: [...new Set(textsIn(tags))] };
}

/** The manifest stands in for those of the absent packages that it has. */
function borrow(
  { packages, absent }: Project,
  stored: StoredGraph | undefined,
): { borrowed: DbtNode[]; unread: Unknown[] } {
  const read = new Set(packages.map(({ name }) => name));
  const wanted = new Set(absent.map(({ name }) => name));
  const borrowed = [...(stored?.nodes.values() ?? [])]
    .filter(
      ({ properties: { package_name: name } }) => !read.has(name) && wanted.has(plainName(name)),
    )
    .map((node) => ({ ...node, parents: [] }));
  const found = new Set([
    ...borrowed.map(({ properties }) => plainName(properties.package_name)),
    ...(stored?.macros ?? []).map((macro) => plainName(macro.package)),
  ]);
  return { borrowed, unread: absent.flatMap(({ name, gap }) => (found.has(name) ? [] : gap)) };
}

/** A name is looked for in the root project, then in the caller's package, and then anywhere. */
function finder(
  { root, packages }: Project,
  all: Map<Draft, DbtNode>,
  borrowed: DbtNode[],
  enabled: Map<string, DbtNode>,
  mayHaveMore: boolean,
): (reference: Reference, from: string) => LinkedReference["target"] {
  const superseded = new Set(
    [...all].flatMap(([{ isLatestVersion }, node]) => (isLatestVersion === false ? node : [])),
  );
  const named = [...all.values(), ...borrowed].filter((node) => isBuilt(node) || isSource(node));
  const byName = groupBy(named, ({ properties }) => properties.name);
  const hasUnreadNames = named.some(
    ({ properties }) => isUnread(properties.name) || isUnread(properties.source_name),
  );
  return ({ kind, name, owner, version }, from) => {
    const fits = (node: DbtNode): boolean => {
      const { source_name, package_name, version: own } = node.properties;
      if (kind === "source") return source_name === owner;
      const isVersion = version === undefined ? !superseded.has(node) : textIn(own) === version;
      return isBuilt(node) && isVersion && package_name === (owner ?? package_name);
    };
    const candidates = byName.get(name)?.filter(fits) ?? [];
    const usable = candidates.filter((node) => enabled.get(node.properties.unique_id) === node);
    const inPackage = (wanted: string): DbtNode | undefined =>
      usable.find(({ properties }) => properties.package_name === wanted);
    const found = inPackage(root.name) ?? inPackage(from) ?? usable[0];
    // A two-part `ref` may name another project, of which nothing is here.
    const isElsewhere = kind === "ref" && !!owner && !packages.some((each) => each.name === owner);
    const mayExist = candidates.length > 0 || isElsewhere || hasUnreadNames || mayHaveMore;
    return found ?? (mayExist ? "unsure" : "missing");
  };
}
