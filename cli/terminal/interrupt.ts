const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

// `npm run` and its kin pass on a Ctrl-C that the terminal has already delivered.
const echoMs = 300;

/** Cancels `started` on Ctrl-C, for as long as `follow` lasts. `onEarly` hears of one before the start. */
export async function cancelOnInterrupt<Id>(
  started: Promise<Id>,
  cancel: (id: Id) => Promise<unknown>,
  follow: (id: Id) => Promise<void>,
  onEarly: (notice: string) => void,
): Promise<void> {
  const state = { hasStarted: false, isInterrupted: false };
  const stopListening = (): void => signals.forEach((signal) => process.off(signal, interrupted));
  const interrupted = (): void => {
    if (state.isInterrupted) return;
    state.isInterrupted = true;
    void started.then(cancel).catch(() => undefined);
    if (!state.hasStarted) {
      onEarly("Canceling once the code has loaded. Another Ctrl-C would leave it to run.");
    }
    // Not at once: the live line has a listener too, which ends the process if it finds itself
    // alone. A later signal does end this command without waiting.
    setTimeout(stopListening, echoMs).unref();
  };
  for (const signal of signals) process.on(signal, interrupted);
  try {
    const id = await started;
    state.hasStarted = true;
    await follow(id);
  } finally {
    stopListening();
  }
}

/** Ctrl-C ends the command as ever, after a word on what becomes of `work`. */
export function sayingOnInterrupt<Result>(notice: string, work: Promise<Result>): Promise<Result> {
  const interrupted = (): void => {
    console.error(notice);
    process.kill(process.pid, "SIGINT");
  };
  process.once("SIGINT", interrupted);
  return work.finally(() => process.off("SIGINT", interrupted));
}
