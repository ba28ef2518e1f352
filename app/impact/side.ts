/** One of the two states that are compared, as source alone tells it. */
import { relative, sep } from "node:path";
import { addTo, groupBy, uniqueBy } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { locationId } from "../../common/model/code-location.ts";
import type { Asset, Check, Graph } from "../../common/model/graph.ts";
import type { Reason } from "../../common/model/impact.ts";
import type { ProjectProblem } from "../../common/project/declared.ts";
import type { Analysis } from "../../language-server/analysis/analysis.ts";
import type { ReadCodeKeys } from "../../language-server/analysis/code-keys/keys.ts";
import { graphOf } from "../../language-server/analysis/graph.ts";
import { spanOf } from "../../language-server/analysis/syntax/source.ts";
import type { Statement } from "../../language-server/analysis/syntax/tree.ts";
import type { Workspace } from "../../language-server/analysis/workspace.ts";
import { labelOf } from "../locations/labels.ts";

export interface Site {
  id: string;
  label: string;
  analysis: Analysis;
  /** Unlike that of the analysis, it has nothing from a snapshot. */
  graph: Graph;
  keys: ReadCodeKeys;
}

export interface Defined {
  asset: Asset;
  site: Site;
}

/** Something that cannot be read. */
export interface Blind {
  label: string;
  reason: string;
  file: string;
  /** Counts from 0. */
  line: number;
}

export class Side {
  /** Of the repository. */
  readonly top: string;
  readonly sites: Site[];
  /** Several locations may define one key. An asset that is only depended on is not here. */
  readonly assets = new Map<AssetKey, Defined[]>();
  readonly checks: Map<AssetKey, { check: Check; site: Site }[]>;
  /** An asset that one location only names has the parents that another gives it. */
  readonly parents = new Map<AssetKey, AssetKey[]>();
  readonly unread: Blind[];
  /** Those of `unread` that may stand for assets or jobs. */
  readonly gaps: Blind[];
  readonly #workspace: Workspace;

  constructor(
    top: string,
    workspace: Workspace,
    analyses: Analysis[],
    problems: ProjectProblem[],
    hasSnapshots = false,
  ) {
    this.top = top;
    this.#workspace = workspace;
    const locations = analyses.map(({ location }) => location);
    this.sites = analyses.map((analysis) => ({
      id: locationId(analysis.location),
      label: labelOf(analysis.location, locations),
      analysis,
      graph: hasSnapshots ? graphOf(analysis.repository, analysis.components) : analysis.graph,
      keys: analysis.codeKeys(),
    }));
    for (const site of this.sites) {
      for (const asset of site.graph.assets)
        if (asset.span) addTo(this.assets, asset.key, { asset, site });
      for (const { key, deps } of site.analysis.graph.assets) {
        const others = this.parents.get(key);
        this.parents.set(key, others ? [...new Set([...others, ...deps])] : deps);
      }
    }
    for (const [key, all] of this.assets) {
      const built = all.length > 1 ? all.filter(({ asset }) => asset.execution !== "external") : [];
      if (built.length > 0) this.assets.set(key, built);
    }
    this.checks = groupBy(
      this.sites.flatMap((site) => site.graph.checks.map((check) => ({ check, site }))),
      ({ check }) => check.asset,
    );

    const broken = [
      ...problems.map(({ file, message }) => ({ file, reason: message, line: 0 })),
      // In the editor, the last good syntax stands in for these, and leaves no gap.
      ...workspace.texts.brokenFiles().flatMap((file) => {
        const flaw = workspace.texts.current(file)?.flaw;
        const isUsed = flaw && analyses.some((analysis) => analysis.imports(file));
        return isUsed ? { file, reason: flaw.reason, line: spanOf(flaw.at).start.line } : [];
      }),
    ].map((each) => ({ ...each, label: "" }));
    const blind = (nodes: Graph["unknown"]): Blind[] =>
      uniqueBy(
        [...broken, ...nodes.map(({ span, ...node }) => ({ ...node, ...span, ...span.start }))],
        ({ file, line, reason }) => JSON.stringify([file, line, reason]),
      );
    this.unread = blind(this.sites.flatMap(({ graph }) => graph.unknown));
    this.gaps = blind(
      analyses.flatMap(({ repository }) =>
        repository.gaps.map(({ label, cause }) => ({ ...cause, label, span: spanOf(cause.at) })),
      ),
    );
  }

  isBroken(file: string | undefined): boolean {
    return !!file?.endsWith(".py") && this.#workspace.isBroken(file);
  }

  textOf(file: string): string | undefined {
    return this.#workspace.text(file);
  }

  statementsOf(file: string): Statement[] {
    return (file.endsWith(".py") && this.#workspace.texts.current(file)?.body) || [];
  }

  pathOf(file: string): string {
    return relative(this.top, file).replaceAll(sep, "/");
  }

  placeOf(file: string | undefined, line = 0): Pick<Reason, "file" | "line"> {
    return file === undefined ? {} : { file: this.pathOf(file), line: line + 1 };
  }

  /** A gap that the other side lacks. It may hide what only the other side shows. */
  gapBeyond(other: Side): Blind | undefined {
    const idOf = ({ file, label, reason }: Blind): string => JSON.stringify([file, label, reason]);
    const theirs = groupBy(other.gaps, idOf);
    return this.gaps.find((gap) => !theirs.get(idOf(gap))?.pop());
  }
}

/** Its like on the other side: that of the same location, or else one that it may have moved from. */
export function partnerOf<Item extends { site: Site }>(
  { site }: Item,
  others: Item[] | undefined,
): Item | undefined {
  return others?.find((other) => other.site.id === site.id) ?? others?.[0];
}
