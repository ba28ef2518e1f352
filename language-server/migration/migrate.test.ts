import { describe, expect, test } from "vitest";
import { pythonParser } from "../open.ts";
import { applyEdits, migrate } from "./migrate.ts";

const parse = await pythonParser();

function dedent(text: string) {
  const indent = /^\n( *)/.exec(text)?.[1] ?? "";
  return `${text.replaceAll(`\n${indent}`, "\n").trim()}\n`;
}

function migrated(files: Record<string, string>) {
  const { edits, handWork } = migrate(parse, new Map(Object.entries(files)));
  const texts = Object.entries(files).map(([path, text]) => [
    path,
    applyEdits(text, edits.get(path) ?? []),
  ]);
  return { files: Object.fromEntries(texts) as Record<string, string>, handWork };
}

/** Also checks that Windows line breaks and a byte order mark survive, and that once is enough. */
function check(before: string, after: string, file = "a.py") {
  const onWindows = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  for (const save of [dedent, (text: string) => onWindows(dedent(text))]) {
    const expected = { files: { [file]: save(after) }, handWork: [] };
    expect(migrated({ [file]: save(before) })).toEqual(expected);
    expect(migrated(expected.files)).toEqual(expected);
  }
}

/** The code must stay as it is, and each line that ends in `# listed` must be listed. */
function checkLeft(code: string, file = "a.py") {
  const text = dedent(code);
  const { files, handWork } = migrated({ [file]: text });
  const marked = text.split("\n").flatMap((line, n) => (line.endsWith("# listed") ? n : []));
  expect([...new Set(handWork.map(({ span }) => span.start.line))]).toEqual(marked);
  expect(files[file]).toBe(text);
}

describe("solids", () => {
  test("definitions become dicts, and keep their comments and layout", () =>
    check(
      `
      from dagster import InputDefinition, OutputDefinition, solid

      @solid(
          input_defs=[
              # Both are in metres.
              InputDefinition("width", int),  # across
              InputDefinition(
                  name="depth",
                  dagster_type=int,  # whole
                  description=("a " "b"),
              ),
          ],
          output_defs=[OutputDefinition(int, "area"), OutputDefinition(name="rest", is_required=False)],
      )
      def measure(context, width, depth):
          assert context.solid_config, f"{context.solid.name}"
          yield`,
      `
      from dagster import In, Out, op

      @op(
          ins={
              # Both are in metres.
              "width": In(int),  # across
              "depth": In(
                  dagster_type=int,  # whole
                  description=("a " "b"),
              ),
          },
          out={"area": Out(int), "rest": Out(is_required=False)},
      )
      def measure(context, width, depth):
          assert context.op_config, f"{context.op.name}"
          yield`,
    ));

  test("names follow the file's own imports, and avoid its variables", () => {
    check(
      `import dagster as dg\n@dg.solid("b")\ndef a(_): ...`,
      `import dagster as dg\n@dg.op(name="b")\ndef a(_): ...`,
    );
    check(
      `import operator as op\nfrom dagster import solid as step\n@step\ndef a(solid): return solid`,
      `import operator as op\nfrom dagster import op as dagster_op\n@dagster_op\ndef a(solid): return solid`,
    );
    check(
      `from dagster import *\n@solid\ndef a(): ...`,
      `from dagster import *\n@op\ndef a(): ...`,
    );
  });

  test("another library's names, and the user's own data, are left alone", () =>
    checkLeft(`
      from sklearn import pipeline
      from dagster import op

      sample = {"solids": 3, "liquids": 4}
      config = {"ops": {"a": {"config": {"solids": {"iron": {}}}}}}
      shapes = [solid.solid for solid in sample]

      @pipeline
      def model(shape): return shape.solid_def_name, sample["solids"]`));

  test("a root manager carries over if nothing is upstream of its input", () =>
    check(
      `
      from dagster import InputDefinition, root_input_manager, solid
      @root_input_manager
      def table(_): ...
      @solid(input_defs=[InputDefinition("rows", root_manager_key="table")])
      def read(_, rows): ...
      read()`,
      `
      from dagster import In, input_manager, op
      @input_manager
      def table(_): ...
      @op(ins={"rows": In(input_manager_key="table")})
      def read(_, rows): ...
      read()`,
    ));

  test("what an op would do differently is listed, and its whole solid is left", () =>
    checkLeft(`
      from dagster import InputDefinition, OutputDefinition, lambda_solid, solid

      @solid(output_defs=[OutputDefinition(asset_key=key)])  # listed
      def lineage(context): return context.solid_config

      @solid(input_defs=inputs)  # listed
      def computed(): ...

      @solid(output_defs=[OutputDefinition(is_required=False)])
      def optional():
          return 1  # listed

      @solid
      def named(_, config): ...  # listed

      @lambda_solid
      def no_context(context): ...  # listed

      @solid(input_defs=[InputDefinition("rows", root_manager_key="table")])  # listed
      def connected(rows): ...
      connected(named())

      def factory(**options):
          @solid(**options)  # listed
          def made(): ...
      factory(input_defs=[])`));

  test("an IO manager gives its metadata to the context", () =>
    check(
      `
      from dagster import EventMetadataEntry
      class Sheets:
          def handle_output(self, context, obj):
              yield EventMetadataEntry.int(len(obj), "rows")`,
      `
      from dagster import MetadataValue
      class Sheets:
          def handle_output(self, context, obj):
              context.add_output_metadata({"rows": MetadataValue.int(len(obj))})`,
    ));
});

describe("pipelines", () => {
  test("one mode keeps the name, a preset adds a job, and no comment is lost", () =>
    check(
      `
      from dagster import ModeDefinition, PresetDefinition, fs_io_manager, pipeline, repository

      @pipeline(
          # Only one so far.
          mode_defs=[ModeDefinition("local", {"io_manager": fs_io_manager})],
          preset_defs=[PresetDefinition("few", {"solids": {}}, mode="local")],
      )
      def nightly():
          first()  # always

      @repository
      def everything():
          return [nightly]`,
      `
      from dagster import fs_io_manager, in_process_executor, job, repository

      # Only one so far.
      @job(resource_defs={"io_manager": fs_io_manager}, executor_def=in_process_executor)
      def nightly():
          first()  # always


      nightly_few = nightly.graph.to_job(
          name="nightly_few",
          resource_defs=nightly.resource_defs,
          executor_def=nightly.executor_def,
          config={"ops": {}},
      )

      @repository
      def everything():
          return [nightly, nightly_few]`,
    ));

  test("a schedule and a repository in another file follow the modes", () => {
    const { files, handWork } = migrated({
      "app/jobs.py": dedent(`
        import dagster as dg
        @dg.pipeline(mode_defs=[dg.ModeDefinition("dev"), dg.ModeDefinition("prod")])
        def load(): ...`),
      "app/repo.py": dedent(`
        import dagster as dg
        from .jobs import load
        @dg.schedule("@daily", "load", mode="prod")
        def daily(_): ...
        @dg.repository
        def everything(): return [load, daily]`),
    });
    expect(handWork).toEqual([]);
    expect(files["app/jobs.py"]).toContain('name="load_prod"');
    expect(files["app/repo.py"]).toBe(
      dedent(`
        import dagster as dg
        from .jobs import load_dev, load_prod
        @dg.schedule("@daily", job_name="load_prod")
        def daily(_): ...
        @dg.repository
        def everything(): return [load_dev, load_prod, daily]`),
    );
  });

  test("an execution carries over if only its success is read", () => {
    const { files, handWork } = migrated({
      "a.py": dedent(`
        import dagster as dg
        @dg.pipeline
        def load(): ...
        def test_load():
            result = dg.execute_pipeline(load, {"solids": {}})
            assert result.success
        def test_value():
            result = dg.execute_pipeline(load)
            assert result.output_for_solid("a")`),
    });
    expect(files["a.py"]).toContain('result = load.execute_in_process(run_config={"ops": {}})');
    expect(handWork.map(({ span }) => span.start.line)).toEqual([7]);
  });

  test("modes that cannot be read, or whose jobs would clash, are listed", () =>
    checkLeft(`
      from dagster import ModeDefinition, execute_pipeline, pipeline
      from dagster.core.test_utils import instance_for_test  # listed

      @pipeline(mode_defs=modes())  # listed
      def computed(): ...

      @pipeline(mode_defs=[ModeDefinition("a"), ModeDefinition("b")])  # listed
      def clash(): ...
      clash_a = 1

      execute_pipeline(computed)  # listed`));
});

describe("run config", () => {
  test("only the keys that are sections change", () =>
    check(
      `
      # For the mill.
      "solids":
        grind: {config: {solids: 3}}  # per cent
        outer:
          solids:
            solids:
              config: 1
      execution:
        multiprocess:
          config: {max_concurrent: 2}`,
      `
      # For the mill.
      "ops":
        grind: {config: {solids: 3}}  # per cent
        outer:
          ops:
            solids:
              config: 1
      execution:
        config:
          multiprocess: {max_concurrent: 2}`,
      "a.yaml",
    ));

  test("other YAML is left, and storage that is gone is listed", () => {
    checkLeft("solids: [iron]\nliquids: [water]", "a.yaml");
    checkLeft("solids: [iron]", "a.yaml");
    checkLeft("intermediate_storage:  # listed\n  filesystem:", "a.yaml");
  });
});

test("a file that does not parse is listed and left", () =>
  checkLeft("from dagster import solid\n@solid\ndef a(): ...\nb = = 1  # listed"));
