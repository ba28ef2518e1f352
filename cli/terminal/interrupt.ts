const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Cancels `started` on Ctrl-C, for as long as `follow` lasts. */
export async function cancelOnInterrupt<Id>(
  started: Promise<Id>,
  cancel: (id: Id) => Promise<unknown>,
  follow: (id: Id) => Promise<void>,
): Promise<void> {
  // A second signal finds no listener, and so ends this command without waiting.
  const interrupted = (): void => void started.then(cancel).catch(() => undefined);
  for (const signal of signals) process.once(signal, interrupted);
  try {
    await follow(await started);
  } finally {
    for (const signal of signals) process.off(signal, interrupted);
  }
}
