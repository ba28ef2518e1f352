/** Puts users' text into Markdown, where it must not become a link, an image or an icon. */

export const code = (text: string): string =>
  `\`${text.replaceAll("`", "'").replaceAll("\n", " ")}\``;

/** Editors also make links of bare addresses, by their `://`, `www.` or `@`. */
export const plain = (text: string): string =>
  text.replace(/[\r\n]+/g, " ").replace(/[\\`*_[\]<>!$&~@]|^[#+-]|:(?=\/\/)|(?<=www)\./gi, "\\$&");

export function codeBlock(lines: string[]): string {
  const tame = lines.map((line) => line.replaceAll("`", "'").replace(/[\r\n]+/g, " "));
  return ["```text", ...tame, "```"].join("\n");
}

export const localTime = (time: number): string =>
  new Date(time).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });

/** Descriptions are Markdown in Dagster too. An image would make a request as it is hovered over. */
export const prose = (text: string | undefined): string | undefined =>
  text?.replaceAll("![", "! [").replaceAll("<", "&lt;");
