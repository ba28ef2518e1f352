import { expect, test } from "vitest";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

test("structlog is imported only once a step or Dagster logs through it", async () => {
  const it = project(
    definitions(`
      import sys
      @dg.asset
      def logs():
          note({"structlog", "rich"} & set(sys.modules))
          from dagster._core.definitions.freshness_evaluator import logger
          note(type(logger.bind(a=1)).__module__.partition(".")[0])
          import structlog
          note(type(structlog.get_logger()).__name__)`),
  );
  await it.run("logs");
  expect(it.notes()).toEqual(["set()", "structlog", "BoundLoggerLazyProxy"]);
});
