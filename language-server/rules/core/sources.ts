/** The text of files by line, for fixes and silencing comments. Rules judge the model, not this. */
import type { Position, Span } from "../../../common/model/span.ts";
import type { Edit, Fix } from "./finding.ts";

export class Sources {
  readonly read: (file: string) => string | undefined;
  readonly #split = new Map<string, string[]>();

  constructor(read: (file: string) => string | undefined) {
    this.read = read;
  }

  lines(file: string): string[] {
    let lines = this.#split.get(file);
    if (!lines) {
      lines = (this.read(file) ?? "").replace(/^\uFEFF/, "").split(/\r\n|\r|\n/);
      this.#split.set(file, lines);
    }
    return lines;
  }

  line(file: string, line: number): string {
    return this.lines(file)[line] ?? "";
  }

  text({ file, start, end }: Span): string {
    const lines = this.lines(file).slice(start.line, end.line + 1);
    const last = lines.pop() ?? "";
    return [...lines, last.slice(0, end.character)].join("\n").slice(start.character);
  }

  /** Swaps a name, bare or in its quotes. A name that was computed has no such fix. */
  rename(span: Span, from: string, to: string | undefined): Fix | undefined {
    const token = this.text(span);
    const quote = ["", '"', "'"].find((mark) => token === mark + from + mark);
    if (quote === undefined || to === undefined) return undefined;
    return { title: `Change to ${to}`, edits: [{ span, text: quote + to + quote }] };
  }
}

export function insertion(file: string, at: Position, text: string): Edit {
  return { span: { file, start: at, end: at }, text };
}
