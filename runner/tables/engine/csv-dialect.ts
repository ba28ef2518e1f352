/** Finds out how a CSV file of the user's is written. */
import {
  appendFileSync,
  closeSync,
  createReadStream,
  createWriteStream,
  openSync,
  readSync,
  statSync,
} from "node:fs";
import { rename } from "node:fs/promises";
import { pipeline } from "node:stream/promises";

const delimiters = [",", ";", "\t", "|"] as const;

export interface Dialect {
  delimiter: (typeof delimiters)[number];
  /** The lines before the header. */
  skip: number;
  /** The fields in the header. An empty file has none. */
  width: number;
}

function bytesOf(file: string, length: number, position = 0): Buffer {
  const [descriptor, buffer] = [openSync(file, "r"), Buffer.alloc(length)];
  try {
    return buffer.subarray(0, readSync(descriptor, buffer, { position }));
  } finally {
    closeSync(descriptor);
  }
}

export function appendLine(file: string, line: string): void {
  const isEnded = /[\r\n]/.test(String(bytesOf(file, 1, statSync(file).size - 1)));
  appendFileSync(file, `${isEnded ? "" : "\n"}${line}\n`);
}

/** What is neither UTF-8 nor marked as UTF-16 is taken for Windows-1252, which includes Latin-1. */
export async function makeUtf8(file: string): Promise<void> {
  const mark = bytesOf(file, 2).toString("hex");
  const marked = { fffe: "utf-16le", feff: "utf-16be" }[mark];
  if (!marked && (await isUtf8(file))) return;
  const decoder = new TextDecoder(marked ?? "windows-1252");
  await pipeline(
    createReadStream(file),
    async function* (chunks: AsyncIterable<Buffer>) {
      for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
    },
    createWriteStream(`${file}.utf8`),
  );
  await rename(`${file}.utf8`, file);
}

async function isUtf8(file: string): Promise<boolean> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    for await (const chunk of createReadStream(file))
      decoder.decode(chunk as Buffer, { stream: true });
    decoder.decode();
    return true;
  } catch {
    return false;
  }
}

/** The delimiter is the one that splits the header, and most rows into as many fields. */
export function readDialect(file: string): Dialect {
  const start = new TextDecoder().decode(bytesOf(file, 1_000_000));
  const lines = start.replaceAll(/"[^"]*"/g, "q").split(/\r\n|\r|\n/, 100);
  // Excel reads and writes such a line.
  const declared = delimiters.find((delimiter) => lines[0] === `sep=${delimiter}`);
  const skip = lines.findIndex((line, index) => line !== "" && !(declared && index === 0));
  const rows = lines.slice(skip).filter(Boolean);
  const [best] = (declared ? [declared] : delimiters)
    .map((delimiter) => {
      const [width = 0, ...widths] = rows.map((row) => row.split(delimiter).length);
      const agreeing = width > 1 ? 1 + widths.filter((other) => other === width).length : 0;
      return { delimiter, width, agreeing };
    })
    .sort((a, b) => b.agreeing - a.agreeing || b.width - a.width);
  return { delimiter: best?.delimiter ?? ",", skip, width: skip < 0 ? 0 : (best?.width ?? 0) };
}
