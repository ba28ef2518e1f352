/** The runner lives while a client or a run holds it, and a moment longer. */
import { Attendance } from "./attendance.ts";

// Long enough for a script's next command, or for the client that started the runner to connect.
const lingerMs = { first: 10_000, later: 2_000 };

export class Lifetime {
  readonly attendance = new Attendance();
  /** Settles when, for the first time, all that held the runner have let go. */
  readonly firstIdle: Promise<void>;
  private readonly idle = Promise.withResolvers<undefined>();
  private readonly end: () => void;
  private holders = 0;
  private timer: NodeJS.Timeout;

  constructor(end: () => void) {
    this.end = end;
    this.firstIdle = this.idle.promise;
    this.timer = setTimeout(end, lingerMs.first);
  }

  /** Returns how to let go. */
  hold(): () => void {
    clearTimeout(this.timer);
    this.holders += 1;
    return () => {
      this.holders -= 1;
      if (this.holders > 0) return;
      this.timer = setTimeout(this.end, lingerMs.later);
      this.idle.resolve(undefined);
    };
  }
}
