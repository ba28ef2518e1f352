/** What the source says of one code location, with how sure it is. `app/graph` merges a snapshot in. */
import { cachedBy } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Graph, NameInFile, Opaque } from "../../common/model/graph.ts";
import type { Span } from "../../common/model/span.ts";
import { groupOf } from "./dagster/assets.ts";
import type { Component } from "./dagster/model.ts";
import type { Repository } from "./dagster/repository.ts";
import type { LoadedModule } from "./evaluator/unit.ts";
import { isSequence, unknownFrom, type FunctionValue, type Value } from "./evaluator/values.ts";
import { graphOf } from "./graph.ts";
import { spanOf, type Place, type Source } from "./syntax/source.ts";
import type { Texts } from "./texts.ts";

export interface Reading {
  location: CodeLocation;
  graph: Graph;
  /** The parts of an asset that could not be read. */
  doubtsAbout(key: AssetKey): { deps: boolean; group: boolean; automation: boolean };
  hasAllResources: boolean;
  /** Those of `graph.unknown` that stand for what this function makes. */
  opaqueOf(fn: NameInFile): Opaque[];
  /** Whether the opaque node stands for one function's definitions, and so for no others. */
  isTiedToFunction(node: Opaque): boolean;
  /** `read` means that all that it makes is in `graph`, and `unread` that nothing is known of that. */
  stateOfFunction(fn: NameInFile): "deleted" | "read" | "unread";
  /** If it is neither deleted nor fully read: the opaque nodes that it is known to hold. */
  stateOfVariable(variable: NameInFile): "deleted" | "read" | Opaque[];
  hasUnsavedEdits(file: string): boolean;
}

interface Assembled {
  location: CodeLocation;
  repository: Repository;
  components: Component[];
  modules(): ReadonlyMap<string, LoadedModule>;
}

export function readingOf(analysis: Assembled, texts: Texts): Reading {
  const { location, repository } = analysis;
  const graph = graphOf(repository, analysis.components);
  const opaqueAt = (place: Place): Opaque[] => {
    const span = spanOf(place);
    return graph.unknown.filter((node) => isSameSpan(node.span, span));
  };
  const tied = repository.gaps.flatMap(({ fn, cause }) =>
    fn ? opaqueAt(cause.at).map((node) => ({ id: idOf(fn), node })) : [],
  );
  let read: Set<string> | undefined;
  const definedNames = cachedBy(
    ({ text }: Source) =>
      new Set([...text.matchAll(/\bdef\s+([\p{L}\p{N}_]+)/gu)].map(([, name]) => name)),
  );

  return {
    location,
    graph,
    doubtsAbout(key) {
      const spec = repository.assetsByKey.get(key)?.[0]?.spec;
      return {
        deps: !!spec?.depsGap,
        group: !!spec && groupOf(spec) === undefined,
        automation: !!spec?.call.gap && !spec.automation,
      };
    },
    hasAllResources: repository.resourcesComplete,
    opaqueOf: ({ file, name }) =>
      tied.flatMap(({ id, node }) => (id === `${name} ${file}` ? node : [])),
    isTiedToFunction: (node) => tied.some((each) => each.node === node),
    stateOfFunction({ file, name }) {
      read ??= new Set(repository.assetDefinitions.flatMap(({ fn }) => (fn ? idOf(fn) : [])));
      if (read.has(`${name} ${file}`)) return "read";
      const source = texts.parsed(file)?.source;
      // A lambda has no `def` to look for.
      return source && (name.startsWith("<") || definedNames(source).has(name))
        ? "unread"
        : "deleted";
    },
    stateOfVariable({ file, name }) {
      const module = analysis.modules().get(file);
      if (!module) return texts.source(file) ? [] : "deleted";
      const value = module.scope.variables.get(name);
      if (!value) return module.unit.gaps.length > 0 ? [] : "deleted";
      const unread = unreadPlacesIn(value);
      return unread.length === 0 ? "read" : unread.flatMap(opaqueAt);
    },
    hasUnsavedEdits: (file) => texts.hasUnsavedEdits(file),
  };
}

function idOf({ node }: FunctionValue): string {
  return `${node.name.id} ${node.source.file}`;
}

function isSameSpan(a: Span, b: Span): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function unreadPlacesIn(value: Value): Place[] {
  if (isSequence(value)) {
    const inner = value.items.filter((item) => !isSequence(item)).flatMap(unreadPlacesIn);
    return value.gap ? [...inner, value.gap.at] : inner;
  }
  switch (value.kind) {
    case "assets":
      return value.gap ? [value.at] : [];
    case "job":
    case "asset-job":
    case "schedule":
    case "sensor":
      return value.name === undefined ? [value.at] : [];
    case "spec":
    case "none":
      return [];
    default:
      return [unknownFrom(value, value.at).at];
  }
}
