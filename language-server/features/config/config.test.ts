import { expect, test } from "vitest";
import { Source } from "../../analysis/syntax/source.ts";
import { checkWorkspace } from "../../rules/check-workspace.ts";
import { edited } from "../../testing/edits.ts";
import { root, workspaceOf } from "../../testing/workspace.ts";
import { completeConfig } from "./completion.ts";
import { describeField } from "./describe-field.ts";
import { configLenses } from "./lenses.ts";
import { fieldUnder } from "./locate.ts";

const definitions = `
import dagster as dg
from typing import Literal
from pydantic import Field

class Column(dg.Config):
    name: str
    unique: bool = False

class Export(dg.Config):
    rows: int = Field(100, gt=0, description="How many ![rows](x) to write.")
    table: str
    format: Literal["csv", "json"] = "csv"
    columns: list[Column] = []

@dg.op
def export(config: Export): ...

@dg.job
def exporting():
    export()

@dg.job(config=dg.config_from_files(["base.yaml"]))
def nightly():
    export.alias("dump")()

defs = dg.Definitions(jobs=[exporting, nightly])
`;
const header = "# daglens: job=exporting\nops:\n  export:\n    config:\n";
const launch = (config: string) =>
  `${definitions}\nexporting.execute_in_process({"ops": {"export": {"config": ${config}}}})\n`;

/** Types `marked` over a file that was valid, and puts the cursor at its caret. */
async function typing(name: string, marked: string) {
  const workspace = await workspaceOf({
    "definitions.py": launch("{}"),
    "run.yaml": header,
    "base.yaml": "",
  });
  checkWorkspace(workspace);
  const [file, text] = [`${root}/${name}`, marked.replace("‸", "")];
  workspace.setText(file, text);
  const position = new Source(file, text).positionAt(marked.indexOf("‸"));
  return { report: checkWorkspace(workspace), file, position, text };
}

async function offered(name: string, marked: string) {
  const { report, file, position } = await typing(name, marked);
  const items = completeConfig(report, file, position);
  return items
    .toSorted((a, b) => (a.sortText ?? "").localeCompare(b.sortText ?? ""))
    .map(({ label }) => label);
}

test.for([
  ["      ‸", "table rows format columns"],
  ["      rows: 5\n      fo‸\n      table: t", "format columns"],
  ["      format: ‸", "csv json"],
  ["      columns:\n        - ‸", "name unique"],
  ["      columns:\n      - unique: true\n      - name: a\n        ‸", "unique"],
  ["      columns:\n        - name: a\n          unique: t‸", "true false"],
  ["      table: t\n‸", "resources execution loggers"],
  ["      table: t\nexecution:\n  config:\n    ‸", "multiprocess in_process"],
  [
    "      table: t\nexecution:\n  config:\n    in_process:\n      retries:\n        e‸",
    "enabled disabled",
  ],
  ["      table: t\nloggers:\n  console:\n    config:\n      ‸", "log_level name"],
  ["      # ‸", ""],
])("YAML %j completes to %j", async ([typed, labels]) => {
  expect((await offered("run.yaml", header + typed)).join(" ")).toBe(labels);
});

test("a file in config_from_files is completed, even while it is empty", async () => {
  expect(await offered("base.yaml", "‸")).toContain("ops");
  expect(await offered("base.yaml", "ops:\n  d‸")).toEqual(["dump"]);
});

test.for([
  ["{‸}", "table rows format columns"],
  ['{"‸"}', "table rows format columns"],
  ['{"rows": max(1, 2), "t‸"}', "table format columns"],
  ['{"format": "‸"}', "csv json"],
  ['{"columns": [{"name": "a", "unique": ‸}]}', "True False"],
  ['{"table": str(‸)}', ""],
])("the dict %s completes to %j", async ([typed, labels]) => {
  expect((await offered("definitions.py", launch(typed))).join(" ")).toBe(labels);
});

test("a key replaces the quotes that the editor has closed", async () => {
  const { report, file, position, text } = await typing("definitions.py", launch("{'ta‸'}"));
  const { textEdit } = completeConfig(report, file, position).find(
    ({ label }) => label === "table",
  )!;
  expect(edited(text, [textEdit])).toBe(launch("{'table': }"));
});

test.for([
  ["run.yaml", `${header}      ro‸ws: 5`],
  ["definitions.py", launch('{"ro‸ws": 5}')],
])("a key in %s is described, and leads to its field", async ([name, marked]) => {
  const { report, file, position } = await typing(name, marked);
  const { field } = fieldUnder(report, file, position)!;
  expect(describeField(field)).toBe(
    "`rows`: an integer\n\nDefault: `100`. Must be greater than 0.\n\nHow many ! [rows](x) to write.",
  );
  expect(report.sources.line(field.span!.file, field.span!.start.line)).toContain("rows: int");
});

test("an executor's setting is described", async () => {
  const marked = `${header}execution:\n  config:\n    multiprocess:\n      max_‸concurrent: 2`;
  const { report, file, position } = await typing("run.yaml", marked);
  expect(describeField(fieldUnder(report, file, position)!.field)).toContain("steps at a time");
});

test("a file that stands alone has a lens that runs it, unless the folder is untrusted", async () => {
  const { report, file } = await typing("run.yaml", `${header}‸`);
  const commands = (file: string, canRun: boolean) =>
    configLenses(report, file, { commands: true, canRun }).map(({ command }) => command);
  expect(commands(file, true)[0]).toMatchObject({
    command: "daglens.launch",
    arguments: [{ selection: { kind: "job", name: "exporting" }, configFiles: [file] }],
  });
  expect(commands(file, false)).toMatchObject([{ command: "daglens.showJob" }]);
  expect(commands(`${root}/base.yaml`, true)).toEqual([]);
});
