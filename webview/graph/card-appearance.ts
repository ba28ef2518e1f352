/** What a card says, and how much room that takes. */
import { assetAppearance, type Appearance, type Tone } from "../../common/model/appearance.ts";
import { counted } from "../../common/model/counted.ts";
import type { Statuses } from "../extension-link/live.ts";
import { formatNumber } from "../plain/format.ts";
import type { Card } from "./diagram.ts";
import type { Size } from "./layout/geometry.ts";

/** Follows from definitions alone, so that a change of status never moves anything. */
export function cardSize({ title, subject }: Card): Size {
  const asset = subject.kind === "asset" ? subject.node : undefined;
  const hasFooter =
    asset &&
    (asset.asset.partitions !== undefined ||
      asset.asset.queue !== undefined ||
      asset.asset.kinds.length + asset.checks.length + asset.triggers.length > 0);
  // Titles are set in the editor's fixed-width font, at under 8 px a letter.
  const width = Math.max(subject.kind === "op" ? 160 : 236, Math.min(640, 48 + title.length * 8));
  return { width, height: hasFooter ? 76 : 54 };
}

export function cardAppearance({ subject }: Card, statuses: Statuses): Appearance {
  switch (subject.kind) {
    case "asset":
      return assetAppearance(subject.node.asset, statuses.get(subject.node.key));
    case "op": {
      const { queue, description } = subject.op;
      const where = queue && `on queue ${queue}`;
      if (subject.mapped)
        return { tone: "none", icon: "layers", words: where ? `mapped, ${where}` : "mapped" };
      if (where) return { tone: "none", icon: "server", words: where };
      return { tone: "none", icon: "symbol-method", words: firstLine(description) ?? "op" };
    }
    case "opaque":
      return { tone: "none", icon: "question", words: subject.opaque.reason };
    case "folded":
      return foldedAppearance(subject.cards, statuses);
  }
}

const newsFirst: [Tone, string][] = [
  ["bad", "failed"],
  ["warning", "with failures"],
  ["busy", "running"],
  ["stale", "outdated"],
  ["good", "materialized"],
];

/** A folded frame reports the most pressing state inside it. */
function foldedAppearance(cards: Card[], statuses: Statuses): Appearance {
  const size = counted(cards.length, cards[0]?.subject.kind ?? "asset");
  const byTone = Map.groupBy(cards, (card) => cardAppearance(card, statuses).tone);
  for (const [tone, words] of newsFirst) {
    const count = byTone.get(tone)?.length;
    if (count)
      return { tone, icon: "chevron-right", words: `${size}, ${formatNumber(count)} ${words}` };
  }
  return { tone: "none", icon: "chevron-right", words: size };
}

function firstLine(text: string | undefined): string | undefined {
  return text?.trim().split("\n", 1)[0];
}
