import { afterAll, onTestFinished } from "vitest";
import { Project, type Options } from "./project.ts";

/** A project for one test. It is removed afterwards, unless the test fails. */
export function project(files: Record<string, string>, options?: Options) {
  const made = new (options?.kind ?? Project)(files, options);
  onTestFinished(({ task }) => made.close({ keep: task.result?.state === "fail" }));
  return made;
}

/** A project for all the tests of a file or a suite, since starting Python is slow. */
export function sharedProject(files: Record<string, string> = {}, options?: Options) {
  const made = new (options?.kind ?? Project)(files, options);
  afterAll(() => made.close());
  return made;
}
