/** Lends the processes that load values. One that has started dbt's adapter serves the next copy too. */
import type { Site } from "../../common/protocol/runtime.ts";
import type { Project } from "../project/project.ts";

type Definitions = Parameters<Parameters<Project["withDefinitions"]>[1]>[0];

interface Lent {
  definitions: Definitions;
  giveBack: () => Promise<void>;
}

export class Loaders {
  private readonly project: Project;
  private readonly site: Site;
  private readonly idle: Lent[] = [];
  private isClosed = false;

  constructor(project: Project, site: Site) {
    this.project = project;
    this.site = site;
  }

  /** A process in which an IO manager has run is given back at once, since it may hold a lock. */
  async load<Loaded extends { hasAllPartitions?: boolean }>(
    work: (definitions: Definitions) => Promise<Loaded>,
  ): Promise<Loaded> {
    const lent = this.idle.pop() ?? (await this.borrow());
    let loaded: Loaded | undefined;
    try {
      return (loaded = await work(lent.definitions));
    } finally {
      if (loaded?.hasAllPartitions && !this.isClosed) this.idle.push(lent);
      else await lent.giveBack();
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.idle.splice(0).map(({ giveBack }) => giveBack()));
  }

  private borrow(): Promise<Lent> {
    return new Promise((lend, fail) => {
      const lending: Promise<void> = this.project.withDefinitions(
        this.site,
        (definitions) =>
          new Promise((end) => {
            const giveBack = (): Promise<void> => {
              end();
              return lending;
            };
            lend({ definitions, giveBack });
          }),
      );
      lending.catch(fail);
    });
  }
}
