import type { Measure } from "./card-size.ts";

/** Asks the browser, since fonts differ too much in width for a guess to keep names whole. */
export function measureIn(fontFamily: string): Measure {
  const brush = document.createElement("canvas").getContext("2d");
  if (!brush) throw new Error("This window cannot draw on a canvas.");
  brush.font = `500 13px ${fontFamily}`;
  brush.textRendering = "geometricPrecision";
  return (text) => brush.measureText(text).width;
}
