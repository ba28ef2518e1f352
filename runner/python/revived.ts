/** A process that is started on first use, and again after it has ended or failed to start. */
export class Revived<Value> {
  private current?: Promise<Value>;
  private readonly start: () => Promise<{ value: Value; ended: Promise<unknown> }>;

  constructor(start: () => Promise<{ value: Value; ended: Promise<unknown> }>) {
    this.start = start;
  }

  get(): Promise<Value> {
    const forget = (): void => (this.current = undefined);
    this.current ??= this.start().then(
      ({ value, ended }) => {
        void ended.then(forget);
        return value;
      },
      (error: unknown) => {
        forget();
        throw error;
      },
    );
    return this.current;
  }

  ifStarted(use: (value: Value) => void): void {
    this.current?.then(use, () => undefined);
  }
}
