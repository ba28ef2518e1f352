import { describe, expect, test } from "vitest";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

const unusableFolder = `event_log_storage:
  module: dagster.core.storage.event_log
  class: SqliteEventLogStorage
  config: { base_dir: /dev/null/events }`;

describe.each(["current", "solids"])("with %s Dagster, the code is not blamed", (environment) => {
  test.each([
    ["for broken YAML", "a: 1\npassword: hunter2: x", /dagster\.yaml is not valid YAML at line 2/],
    ["for a wrong setting", "storge: hunter2", /dagster\.yaml: it has no setting storge/],
    ["for storage that does not open", unusableFolder, /NotADirectoryError: .*\/dev\/null/],
  ])("%s", async (_, config, cause) => {
    const it = project({ ...definitions(""), "../dagster/dagster.yaml": config }, { environment });
    const { code, output } = await it.daglens("run", "-f", "definitions.py");
    expect(code).toBe(2);
    expect(output).toMatch(/^The Dagster instance cannot be opened\./m);
    expect(output).toMatch(cause);
    expect(output).not.toContain("hunter2");
  });
});
