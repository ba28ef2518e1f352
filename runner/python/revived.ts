/** A process that is started on first use, and again after it has ended or failed to start. */
export class Revived<Value> {
  private current?: Promise<Value>;
  private readonly start: () => Promise<{ value: Value; ended: Promise<unknown> }>;

  constructor(start: () => Promise<{ value: Value; ended: Promise<unknown> }>) {
    this.start = start;
  }

  get(): Promise<Value> {
    if (this.current) return this.current;
    const forget = (): void => {
      if (this.current === current) this.current = undefined;
    };
    const current = this.start().then(
      ({ value, ended }) => {
        void ended.then(forget);
        return value;
      },
      (error: unknown) => {
        forget();
        throw error;
      },
    );
    return (this.current = current);
  }

  /** Hands the process, if there is one, to `end`. The next `get` starts another. */
  dismiss(end: (value: Value) => void): void {
    this.current?.then(end, () => undefined);
    this.current = undefined;
  }
}
