/** Makes a test of each recorded case, in which Daglens must give Dagster's result. */
import { basename, dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { project, sharedProject } from "../support/fixtures.ts";
import type { Options } from "../support/project.ts";
import { caseResult, readCase, replay, replayInDagster, type Replayed } from "./cases.ts";
import { dagsterObserver } from "./observer.ts";

export interface SuiteOptions extends Options {
  /**
   * For a Dagster or a Python that the cases were not recorded from. Where Daglens departs from the
   * record, the case is run in this environment's Dagster, and Daglens must equal that instead.
   */
  mayDifferFromRecord?: boolean;
  /** For each case that this environment's Dagster cannot run, the reason. */
  leftOut?: Record<string, string>;
}

export function testCases(folders: string[], options: SuiteOptions = {}) {
  const observe = dagsterObserver(options.environment, { empties: true });
  const warm = sharedProject({}, options);

  for (const folder of folders) {
    test(basename(folder), async ({ annotate, skip }) => {
      const reason = options.leftOut?.[basename(folder)];
      skip(reason !== undefined, reason);

      // What a Python has imported before is the very subject of these, so each gets its own.
      const copy = basename(dirname(folder)) === "isolation" ? project({}, options) : warm;
      const replayed = await replay(folder, copy);
      const actual = caseResult(replayed, await observe(copy));
      let expected = { out: undefined, ...readCase(folder).expected };
      if (options.mayDifferFromRecord && !isDeepStrictEqual(actual, expected)) {
        await annotate("Differs from the record, so it is compared with this version of Dagster.");
        expected = await askDagster(folder);
      }
      expect(actual, outputOf(replayed)).toEqual(expected);
    });
  }

  async function askDagster(folder: string) {
    const copy = project({}, options);
    const replayed = await replayInDagster(folder, copy);
    const result = caseResult(replayed, await observe(copy));
    // Two engines that both refuse a case would agree, and show nothing.
    const advice = `Dagster cannot run this case here. Add it to leftOut.\n${outputOf(replayed)}`;
    expect(result.runs.length, advice).toBeGreaterThanOrEqual(
      readCase(folder).expected.runs.length,
    );
    return result;
  }
}

function outputOf({ results }: Replayed) {
  return results.map(({ output }) => output).join("\n");
}
