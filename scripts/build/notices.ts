/** The licences of the packages that dist/ has code or data from. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
}

/** `files` are all that went into dist/, ours too. */
export function thirdPartyNotices(files: string[]): string {
  const folders = files.flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  );
  const notices = [...new Set([...new Set(folders)].map(noticeOf))].sort();
  return (
    ["Daglens includes the packages below.", ...notices].join(`\n\n${"=".repeat(80)}\n`) + "\n"
  );
}

function noticeOf(folder: string): string {
  const read = (name: string): string => readFileSync(join(folder, name), "utf8").trim();
  const { name, version, license, author } = JSON.parse(read("package.json")) as Manifest;
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|third-?party-?notices)/i.test(file))
    .map(read);
  if (texts.length === 0 && license === undefined) throw new Error(`${name} states no licence.`);
  const by = typeof author === "object" ? author.name : author;
  return [[`${name} ${version}`, license, by].filter(Boolean).join(", "), ...texts].join("\n\n");
}
