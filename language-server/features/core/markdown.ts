/** Puts users' text into Markdown, where it must not become a link, an image or an icon. */

export const code = (text: string): string =>
  `\`${text.replaceAll("`", "'").replaceAll("\n", " ")}\``;

export const plain = (text: string): string => text.replace(/[\\`*_[\]<>!$]/g, "\\$&");

/** Descriptions are Markdown in Dagster too. An image would make a request as it is hovered over. */
export const prose = (text: string | undefined): string | undefined =>
  text?.replaceAll("![", "! [").replaceAll("<", "&lt;");
