/** The theme's colours as plain values, for a canvas and for an exported file. */
import { useEffect, useState } from "react";
import type { Tone } from "../../common/model/appearance.ts";

export type Palette = Record<
  Tone | "surface" | "raised" | "text" | "edge" | "line" | "focus" | "font",
  string
>;

export function usePalette(): Palette {
  const [palette, setPalette] = useState(readPalette);
  useEffect(() => {
    // VS Code applies a theme by rewriting the variables on the root element.
    const observer = new MutationObserver(() => setPalette(readPalette()));
    observer.observe(document.documentElement, { attributeFilter: ["style"] });
    return () => observer.disconnect();
  }, []);
  return palette;
}

function readPalette(): Palette {
  const probe = document.body.appendChild(document.createElement("span"));
  const colour = (variable: string): string => {
    // The relative form brings every colour to one notation, which `rgb()` can be made from.
    probe.style.color = `rgb(from var(${variable}) r g b / alpha)`;
    const [r = 0, g = 0, b = 0, alpha = 1] =
      getComputedStyle(probe)
        .color.match(/[\d.]+/g)
        ?.map(Number) ?? [];
    return `rgba(${[r, g, b].map((channel) => Math.round(channel * 255)).join(",")},${alpha})`;
  };
  const tone = (name: Tone): string => {
    probe.dataset.tone = name;
    return colour("--tone");
  };
  const palette = {
    none: tone("none"),
    good: tone("good"),
    busy: tone("busy"),
    warning: tone("warning"),
    bad: tone("bad"),
    stale: tone("stale"),
    surface: colour("--surface"),
    raised: colour("--raised"),
    text: colour("--vscode-foreground"),
    edge: colour("--edge"),
    line: colour("--line"),
    focus: colour("--vscode-focusBorder"),
    font: getComputedStyle(probe).fontFamily,
  };
  probe.remove();
  return palette;
}
