/** Lends the processes that load values. One that has started dbt's adapter serves the next copy too. */
import { addAbortListener } from "node:events";
import type { LoadedDefinitions } from "../python/roles.ts";

/** The user's code, in the version that is to load a value. */
export interface LoadingCode {
  /** The process lasts for as long as `use` does. */
  lend(use: (definitions: LoadedDefinitions) => Promise<void>): Promise<void>;
  /** A module that was saved after this time is not to be imported. */
  since?: number;
}

interface Lent {
  code: LoadingCode;
  definitions: LoadedDefinitions;
  giveBack: () => Promise<void>;
}

export class Loaders {
  private readonly idle = new Set<Lent>();
  private readonly unwanted?: AbortSignal;
  private isClosed = false;

  constructor(unwanted?: AbortSignal) {
    this.unwanted = unwanted;
  }

  /** A process in which an IO manager has run is given back at once, since it may hold a lock. */
  async load<Loaded extends { hasAllPartitions?: boolean }>(
    code: LoadingCode,
    work: (definitions: LoadedDefinitions) => Promise<Loaded>,
  ): Promise<Loaded> {
    const lent = [...this.idle].find((it) => it.code === code) ?? (await borrow(code));
    this.idle.delete(lent);
    const { unwanted } = this;
    // Giving it back ends the process, and so the work.
    const ending = unwanted && addAbortListener(unwanted, () => void lent.giveBack());
    let loaded: Loaded | undefined;
    try {
      unwanted?.throwIfAborted();
      return (loaded = await work(lent.definitions));
    } finally {
      ending?.[Symbol.dispose]();
      if (loaded?.hasAllPartitions && !this.isClosed) this.idle.add(lent);
      else await lent.giveBack();
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.idle].map(({ giveBack }) => giveBack()));
  }
}

function borrow(code: LoadingCode): Promise<Lent> {
  return new Promise((lend, fail) => {
    const lending: Promise<void> = code.lend(
      (definitions) =>
        new Promise((end) => {
          const giveBack = (): Promise<void> => {
            end();
            return lending;
          };
          lend({ code, definitions, giveBack });
        }),
    );
    lending.catch(fail);
  });
}
