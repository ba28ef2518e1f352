/** Past any of these the result is unknown, so that no source can hang the editor. */

export const limits = {
  /** Statements and calls in one module. A factory of 10,000 assets takes about a fifth of this. */
  steps: 1_000_000,
  /** The same for a function that is traced, whose loops over data are of no interest. */
  tracedSteps: 20_000,
  /** How many steps of a translator count as one. It takes a hundred or two for each dbt model. */
  bulkFactor: 10,
  /** Turns of one `while`. Loops that build definitions end long before. */
  whileTurns: 10_000,
  /** Factories nest a few calls deep, and recursion over a config tree a few dozen. */
  callDepth: 48,
  /** Modules that are being imported at once. Python's own stack gives out near here. */
  importDepth: 150,
  /** Items in a container, and characters in a computed string. */
  size: 1_000_000,
} as const;

/** Abandons a module's top-level statement, or a trace. */
export class LimitReached extends Error {}

/** A Python exception on its way to an `except` that is known to catch it. */
export class Raised extends Error {
  readonly classNames: string[];

  constructor(classNames: string[]) {
    super();
    this.classNames = classNames;
  }
}
