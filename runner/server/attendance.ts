/** Counts the clients that stay: windows and `daglens serve`, but no passing command or run. */
export class Attendance {
  private readonly listeners: (() => void)[] = [];
  private attendants = 0;

  get isAttended(): boolean {
    return this.attendants > 0;
  }

  /** Returns how to leave. */
  attend(): () => void {
    this.attendants += 1;
    return () => {
      this.attendants -= 1;
      if (!this.isAttended) for (const listener of this.listeners) listener();
    };
  }

  onDeserted(listener: () => void): void {
    this.listeners.push(listener);
  }
}
