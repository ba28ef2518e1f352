/** The whole scene as a file that stands alone: plain shapes and text, in the theme's colours. */
import { labelOf } from "./card-size.ts";
import { grown, type Box } from "./layout/geometry.ts";
import { toneMarks, type Painting } from "./paint.ts";
import { middleOf, outlineOf, weightOf } from "./scene.ts";

type Attributes = Record<string, string | number>;

export function svgOf({ scene, looks, palette }: Painting): string {
  const { x, y, width, height } = grown(scene.bounds, 24);
  const rect = (box: Box, style: Attributes): string => tag("rect", { ...box, ...style });
  const text = (words: string, style: Attributes): string => tag("text", style, escape(words));

  const frames = scene.frames.flatMap(({ box, title }) => [
    rect(box, { rx: 8, fill: "none", stroke: palette.line }),
    text(title, { x: box.x + 10, y: box.y + 19, fill: palette.text, "font-weight": 600 }),
  ]);
  const edges = scene.routes.map((route) =>
    tag("path", {
      d: outlineOf(route, scene.flow),
      fill: "none",
      stroke: palette.edge,
      "stroke-width": 1.2 * weightOf(route),
    }),
  );
  const labels = scene.routes
    .filter(({ flow }) => flow !== "plain")
    .map((route) => {
      const middle = middleOf(route);
      return text(route.flow, {
        x: middle.x,
        y: middle.y - 6,
        fill: palette.text,
        "text-anchor": "middle",
      });
    });
  const cards = scene.cards.flatMap((card) => {
    const { box, subject } = card;
    const { tone = "none", words = "", mark } = looks.get(card.id) ?? {};
    const density = subject.kind === "folded" ? "detailed" : scene.density;
    const { prefix, name } = labelOf(card, density);
    const isCompact = density === "compact";
    const [left, middle] = [box.x + 30, box.y + box.height / 2];
    const line = middle + (isCompact ? 4.5 : prefix ? 4 : -3);
    const letters = Math.floor((box.width - 36) / 6.5);
    const small = { x: left, fill: palette.none, "font-size": 11 };
    const corner = { ...small, x: box.x + box.width - 4, y: box.y + 11, "text-anchor": "end" };
    const details = [
      text(prefix, { ...small, y: line - 15 }),
      text(words.length > letters ? `${words.slice(0, letters - 1)}…` : words, {
        ...small,
        y: line + 17,
      }),
    ];
    return [
      rect(box, { rx: 5, fill: palette.raised, stroke: palette[tone] }),
      text(toneMarks[tone], {
        x: box.x + 16,
        y: line,
        fill: palette[tone],
        "text-anchor": "middle",
      }),
      text(isCompact ? prefix + name : name, {
        x: left,
        y: line,
        fill: palette.text,
        "font-weight": 500,
        "font-size": 13,
      }),
      ...(isCompact ? [] : details),
      ...(mark ? [text(isCompact ? mark.sign : mark.words, corner)] : []),
    ];
  });
  const background = rect({ x, y, width, height }, { fill: palette.surface });
  const root = {
    xmlns: "http://www.w3.org/2000/svg",
    viewBox: `${x} ${y} ${width} ${height}`,
    width,
    height,
    "font-family": palette.font,
    "font-size": 12,
  };
  return `${tag("svg", root, ["", background, ...frames, ...edges, ...labels, ...cards, ""].join("\n"))}\n`;
}

function tag(name: string, attributes: Attributes, content = ""): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escape(String(value))}"`,
  );
  return `<${name}${pairs.join("")}>${content}</${name}>`;
}

/** XML has no way to write most control characters, so they become spaces. */
function escape(text: string): string {
  return text.replace(/\p{Cc}/gu, " ").replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
