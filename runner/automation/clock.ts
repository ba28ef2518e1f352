/** Time as triggers see it. Tests bring their own, to cross a night in a moment. */
export interface Clock {
  now(): number;
  /** Returns how to cancel. */
  after(ms: number, ring: () => void): () => void;
}

export const systemClock: Clock = {
  now: Date.now,
  after(ms, ring) {
    const timer = setTimeout(ring, ms);
    return () => clearTimeout(timer);
  },
};
