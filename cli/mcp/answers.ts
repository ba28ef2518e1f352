/** The one way out of the server. Secrets are hidden first, so that no cut can leave half of one. */
import { isAbsolute, relative, sep } from "node:path";
import { remedyFor, type Remedy } from "../../app/launch/remedy.ts";
import { causeOf } from "../../app/runs/causes.ts";
import { isInside } from "../../common/project/paths.ts";
import { ProblemError } from "../../common/protocol/problem-error.ts";
import { describeProblem, type Problem } from "../../common/protocol/problem.ts";
import { refusedBy } from "../refused.ts";
import { Pages, shortened } from "./pages.ts";
import type { Served } from "./served.ts";

const maxProgressLength = 200;

const hints: Partial<Record<Remedy, string>> = {
  "choose-python": "The user can name one by starting the server with --python.",
  "choose-location": "Choose with `location`.",
  "add-partition": "Add one in a shell, with `daglens partitions add NAME KEY`.",
  backfill: "Select less, or use `daglens backfill` in a shell.",
  "fill-in-config": "Give it in `config`.",
};

export class Answers {
  readonly #served: Served;
  readonly #pages = new Pages();

  constructor(served: Served) {
    this.#served = served;
  }

  async of(data: object): Promise<string> {
    const { folder, secrets } = this.#served;
    await this.#served.learnSecrets();
    const nearby = (name: string, value: unknown): unknown =>
      name === "file" && typeof value === "string" && isAbsolute(value) && isInside(folder, value)
        ? relative(folder, value).replaceAll(sep, "/")
        : value;
    return this.#pages.first(secrets.hideIn(JSON.parse(JSON.stringify(data, nearby))) as object);
  }

  ofError(error: unknown): Promise<string> {
    const refused = refusedBy(error, describeWithHint);
    if (!refused) {
      const message = `Daglens itself failed: ${(error as Error).stack ?? String(error)}`;
      return this.of({ error: { code: "internal", message } });
    }
    const problem = error instanceof ProblemError ? error.problem : undefined;
    const cause = problem?.kind === "load-failed" ? causeOf(problem.error) : undefined;
    return this.of({ error: { ...refused, cause } });
  }

  /** A part of an earlier answer, whose secrets are hidden already. */
  more(cursor: string): string {
    return this.#pages.next(cursor);
  }

  ofProgress(words: string): string {
    return shortened(this.#served.secrets.hide(words), maxProgressLength);
  }
}

function describeWithHint(problem: Problem): string {
  const remedy = remedyFor(problem);
  return [describeProblem(problem), remedy && hints[remedy]].filter(Boolean).join(" ");
}
