/** How much room a card takes. It follows from definitions alone, so no change of state moves anything. */
import { lastPartStart } from "../../common/model/asset-key.ts";
import type { AssetNode } from "../assets/asset-index.ts";
import type { Card } from "./diagram.ts";
import type { Size } from "./layout/geometry.ts";
import type { Density } from "./layout/shape.ts";

/** The width of a text, set as a card's name is. */
export type Measure = (text: string) => number;

// The padding, the icon and the border, with a little to spare for rounding.
const aroundName = 46;
const aroundFrameTitle = 16;
const forCount = 44;
const minDetailedWidth = { asset: 176, op: 184, opaque: 220, folded: 180 };
const bolder = 1.15;
const smallText = 11 / 13;

/** A card is never narrower than its frame's title, so that is whole too. */
export function cardSizes(
  card: Card,
  frameTitle: string | undefined,
  measure: Measure,
): Record<Density, Size> {
  const { subject } = card;
  const least = frameTitle === undefined ? 0 : bolder * measure(frameTitle) + aroundFrameTitle;
  const size = (height: number, ...widths: number[]): Size => ({
    width: Math.ceil(Math.max(least, ...widths)),
    height,
  });
  const { prefix, name } = labelOf(card, "detailed");
  const nameWidth = measure(name) + aroundName;
  const footer = subject.kind === "asset" ? footerWidth(subject.node, measure) : 0;
  const isMapped = subject.kind === "op" && subject.mapped;
  const hasBar = isMapped || subject.kind === "folded";
  const detailed = size(
    50 + (prefix ? 14 : 0) + (footer > 0 ? 20 : hasBar ? 10 : 0),
    minDetailedWidth[subject.kind],
    nameWidth + (isMapped ? forCount : 0),
    prefix ? smallText * measure(prefix) + aroundName : 0,
    footer,
  );
  if (subject.kind === "folded") return { detailed, compact: detailed };
  const prefixWidth = card.needsPrefix ? measure(prefix) : 0;
  return { detailed, compact: size(24, 90, prefixWidth + nameWidth + (isMapped ? forCount : 0)) };
}

/** A compact card leaves out a key's prefix, unless only that tells it from another. */
export function labelOf(card: Card, density: Density): { prefix: string; name: string } {
  const cut = card.subject.kind === "asset" ? lastPartStart(card.title) : 0;
  const prefix = density === "detailed" || card.needsPrefix ? card.title.slice(0, cut) : "";
  return { prefix, name: card.title.slice(cut) };
}

export function tagsOf({ asset }: AssetNode): string[] {
  return asset.queue === undefined ? asset.kinds : [`queue ${asset.queue}`, ...asset.kinds];
}

function footerWidth(node: AssetNode, measure: Measure): number {
  const parts = [
    ...tagsOf(node).map((tag) => smallText * measure(tag) + 14),
    node.asset.partitions ? 90 : 0,
    node.checks.length > 0 ? 52 : 0,
    node.triggers.length > 0 ? 20 : 0,
  ];
  const width = parts.reduce((sum, part) => sum + part);
  return width && width + 26;
}
