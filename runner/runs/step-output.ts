/** Turns a process's output into events, and keeps what one step stores within a cap. */
import { StringDecoder } from "node:string_decoder";
import { stripVTControlCharacters } from "node:util";
import type { RunEvent, StepKey } from "../../common/model/run-event.ts";

/** Of prints and logs together, each attempt of a step stores its beginning and its end. */
export const outputCap = { headBytes: 16 * 1024 * 1024, tailBytes: 256 * 1024 };

// An unfinished line is shown after this long, so that a progress report is not held back.
const unfinishedLineMs = 250;
const maxUnfinishedLength = 64 * 1024;
// Counted for each event, so that a flood of empty lines meets the cap too.
const eventOverheadBytes = 64;

type Logged = Extract<RunEvent, { type: "logged" }>;

export class StepOutput {
  step: StepKey;
  private readonly record: (event: RunEvent) => void;
  private readonly decoder = new StringDecoder();
  private unfinished = "";
  private timer?: NodeJS.Timeout;
  private stored = 0;
  private dropped = 0;
  private tail: Buffer[] = [];
  private tailBytes = 0;

  constructor(step: StepKey, record: (event: RunEvent) => void) {
    this.step = step;
    this.record = record;
  }

  print(chunk: Buffer): void {
    if (this.stored >= outputCap.headBytes) return this.keepInTail(chunk);
    this.stored += chunk.length + eventOverheadBytes;
    const text = this.unfinished + this.decoder.write(chunk);
    const lineEnd = text.lastIndexOf("\n");
    this.unfinished = text.slice(lineEnd + 1);
    if (lineEnd >= 0) this.emit(text.slice(0, lineEnd));
    if (this.unfinished.length > maxUnfinishedLength) this.flush();
    clearTimeout(this.timer);
    if (this.unfinished !== "") this.timer = setTimeout(() => this.flush(), unfinishedLineMs);
  }

  log(event: Logged): void {
    if (this.stored >= outputCap.headBytes) return this.keepInTail(Buffer.from(`${event.text}\n`));
    this.stored += event.text.length + eventOverheadBytes;
    this.record({ ...event, text: stripVTControlCharacters(event.text) });
  }

  end(): void {
    this.flush();
    if (this.dropped > 0) {
      const text = `${this.dropped.toLocaleString("en")} bytes of output were not stored.`;
      this.record({ type: "logged", step: this.step, level: "warning", text, engine: false });
    }
    const tail = Buffer.concat(this.tail.splice(0)).toString();
    if (tail !== "") this.emit(tail.replace(/\n$/, ""));
    this.dropped = 0;
  }

  private keepInTail(chunk: Buffer): void {
    this.tail.push(chunk);
    this.tailBytes += chunk.length;
    if (this.tailBytes < 2 * outputCap.tailBytes) return;
    const kept = Buffer.concat(this.tail).subarray(-outputCap.tailBytes);
    this.dropped += this.tailBytes - kept.length;
    [this.tail, this.tailBytes] = [[kept], kept.length];
  }

  private flush(): void {
    clearTimeout(this.timer);
    if (this.unfinished !== "") this.emit(this.unfinished);
    this.unfinished = "";
  }

  private emit(lines: string): void {
    const text = stripVTControlCharacters(lines).replace(/\r(?=\n|$)/g, "");
    this.record({ type: "printed", step: this.step, text });
  }
}
