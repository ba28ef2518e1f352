/** The name under which a selection's presets and remembered choices are kept. */
import { createHash } from "node:crypto";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { RunSpec, Selection } from "../../common/model/run.ts";

/** What presets and remembered choices belong to. */
export type Target = Pick<RunSpec, "location" | "selection">;

const maxSlugLength = 80;

/** The same for two selections of the same things, in whichever order. */
export function selectionName(selection: Selection): string {
  switch (selection.kind) {
    case "assets":
      return selection.keys.toSorted().join(", ");
    case "query":
      // A terminal's list of names is the same selection as a click on those assets.
      return /^[\w/,\s-]+$/.test(selection.query)
        ? selection.query
            .split(/\s*,\s*/)
            .sort()
            .join(", ")
        : selection.query;
    case "checks":
      return selection.checks
        .map(({ asset, name }) => `${asset}:${name}`)
        .sort()
        .join(", ");
    case "job":
      return [selection.name ?? "job", selection.mode, selection.preset].filter(Boolean).join("/");
  }
}

/** A folder name that is readable where it can be, and differs whenever the selections do. */
export function selectionSlug(selection: Selection): string {
  return slugOfName(selectionName(selection));
}

export function slugOfName(name: string): string {
  const slug = name.replaceAll(", ", "+").replaceAll("/", ".");
  const isReversible = /^\w[\w-]*((\/|, )[\w-]+)*$/.test(name);
  if (isReversible && slug.length <= maxSlugLength) return slug;
  const digest = createHash("sha256").update(name).digest("hex").slice(0, 8);
  return `${slug.replaceAll(/[^\w+-]+/g, "_").slice(0, maxSlugLength)}-${digest}`;
}

/** The name that a readable slug stands for. */
export function nameOfSlug(slug: string): string {
  return slug.replaceAll("+", ", ").replaceAll(".", "/");
}

/** The name of a selection of assets or checks, once an asset has a new key. */
export function renamedName(name: string, from: AssetKey, to: AssetKey): string {
  const renamed = renamedInQuery(name, from, to);
  return renamed !== name && /^[\w/.:-]+(, [\w/.:-]+)*$/.test(name)
    ? renamed.split(", ").sort().join(", ")
    : renamed;
}

/** What follows a colon is a check's name, or the value of an attribute such as `group`. */
export function renamedInQuery(query: string, from: AssetKey, to: AssetKey): string {
  return query.replaceAll(/(:"?)?[\w/.-]+/g, (match, colon: string = "", offset: number) => {
    const isKey = colon === "" || /\bkey$/.test(query.slice(0, offset));
    return isKey && match === colon + from ? colon + to : match;
  });
}

export function selectedAssets(selection: Selection): AssetKey[] {
  if (selection.kind === "assets") return selection.keys;
  return selection.kind === "checks" ? selection.checks.map(({ asset }) => asset) : [];
}
