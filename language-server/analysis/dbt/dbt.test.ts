/** What source cannot tell, and edits. test/analysis/integrations holds the rest to real dbt. */
import { expect, test } from "vitest";
import { memoryFiles } from "../../../common/project/testing/memory-files.ts";
import { pythonParser, tools } from "../../open.ts";
import { checkWorkspace } from "../../rules/check-workspace.ts";
import { componentFile, dbtComponent, dbtFiles } from "../../testing/dbt.ts";
import { graphOf, lineage, lineageOf } from "../../testing/graphs.ts";
import { root, workspaceOf } from "../../testing/workspace.ts";
import { Workspace } from "../workspace.ts";

const two = { a: "select 1", b: "select 2" };

/** What the model `c` reads, with a `?` if it may read more. */
async function parentsOf(sql: string, more: Record<string, string> = {}) {
  const { assets } = await graphOf(dbtFiles({ ...two, c: sql, ...more }));
  const { deps, hasUnreadDeps } = assets.find(({ key }) => key === "c")!;
  return [...deps.toSorted(), ...(hasUnreadDeps ? ["?"] : [])].join(" ");
}

test.for([
  ["{{ ref('a') }} {% if target.name == 'prod' %}{{ ref('b') }}{% endif %}", "a ?"],
  ["{{ ref('a') if flags.FULL_REFRESH else ref('b') }}", "?"],
  ["{% set name = 'a' if env_var('UNSET') == 'x' else 'b' %}{{ ref(name) }}", "?"],
  ["{{ ref(env_var('UNSET')) }} {{ ref('b') }}", "b ?"],
  ["{% for x in dbt_utils.get_column_values(ref('a'), 'x') %}{{ x }}{% endfor %}", "a"],
  ["{% for x in dbt_utils.get_relations() %}{{ ref('b') }}{% endfor %}{{ ref('a') }}", "a ?"],
  ["{% for x in ['a', 'b'] %}{{ dbt_utils.star(ref(x)) }}{% endfor %}", "a b"],
  ["{% set all = [] %}{% do all.append(1) %}{{ ref('a') }}", "a"],
  ["{{ vault.hub(source_model='b') }} {{ ref('a') }}", "a ?"],
  ["{{ ref('a') }} join {{ ref('b", "a ?"],
  ["{% if is_incremental() %}{{ ref('b') }}{% endif %}", ""],
  ["{% if not execute %}{{ ref('b') }}{% endif %}", "b"],
])("%s reads %j", async ([sql, expected]) => {
  expect(await parentsOf(sql)).toBe(expected);
});

test.for([
  "{% for a in range(9999) %}{% for b in range(9999) %}{{ ref('b') }}{% endfor %}{% endfor %}",
  "{{ again() }}",
  "{{ ''.constructor.constructor('process.exit(3)')(ref('b')) }}",
  "{% include '/etc/hostname' %}{% if true %}{{ ref('b') }}{% endif %}",
])("a template can neither run away nor reach out: %s", async (sql) => {
  const macros = {
    "dbt/macros/m.sql": "{% macro again() %}{{ ref('b') }}{{ again() }}{{ again() }}{% endmacro %}",
  };
  expect(await parentsOf(`{{ ref('a') }}${sql}`, macros)).toBe("a ?");
});

test("a key or a switch that hangs on an unset variable makes no asset", async () => {
  const files = dbtFiles({
    a: "{{ config(schema=env_var('SCHEMA')) }}",
    b: "{{ config(enabled=env_var('ON') == 'yes') }}",
    c: "select 1",
  });
  expect(await lineage(files)).toEqual(["c", "? only dbt can work out a property that it needs"]);
  expect(await lineage(files, { SCHEMA: "s", ON: "yes" })).toEqual(["b", "c", "s/a"]);
});

test("a package that is not installed is unread, and a `ref` into it is no mistake", async () => {
  const files = dbtFiles({
    a: "{{ ref('stripe_invoices') }}",
    "dbt/packages.yml": "packages: [{package: dbt-labs/dbt_utils}, {package: fivetran/stripe}]",
  });
  const workspace = await workspaceOf(files);
  expect(lineageOf(workspace.locations[0].graph)).toEqual([
    "a",
    "? fivetran/stripe is not installed; `dbt deps` does that",
  ]);
  expect(checkWorkspace(workspace).diagnostics).toEqual([]);
});

const installed = (name: string) => ({
  [`dbt/dbt_packages/${name}/dbt_project.yml`]: `name: ${name}`,
});
const manifestWith = (name: string) => ({
  "dbt/target/manifest.json": JSON.stringify({
    nodes: {
      [`model.${name}.m`]: {
        resource_type: "model",
        name: "m",
        package_name: name,
        fqn: [name, "m"],
      },
    },
  }),
});

test.for<[string, Record<string, string>, string?]>([
  [
    "{package: dbt-labs/dbt_utils}, {package: fivetran/stripe}",
    installed("dbt_utils"),
    "fivetran/stripe",
  ],
  ["{package: fivetran/stripe}", { "dbt/dbt_packages/.gitkeep": "" }, "fivetran/stripe"],
  ["{package: fivetran/stripe}", installed("hubspot"), "fivetran/stripe"],
  ["{package: fivetran/stripe}", manifestWith("hubspot"), "fivetran/stripe"],
  [
    "{package: fivetran/hubspot}, {package: fivetran/stripe}",
    manifestWith("hubspot"),
    "fivetran/stripe",
  ],
  ["{local: ../shared}", {}, "../shared"],
  ["{git: 'git@example.com:acme/acme_utils.git'}", {}, "git@example.com:acme/acme_utils.git"],
  [
    "{package: fivetran/stripe}",
    {
      ...installed("stripe"),
      "dbt/dbt_packages/stripe/packages.yml": "packages: [{package: fivetran/stripe_source}]",
    },
    "fivetran/stripe_source",
  ],
  ["{package: fivetran/stripe}", installed("stripe")],
  ["{git: 'https://example.com/acme/dbt-sales.git'}", installed("any_name")],
  ["{git: 'https://example.com/dbt-labs/dbt-utils.git'}", {}],
])("of the packages %s, with %j, this one is absent: %s", async ([listed, present, absent]) => {
  const packages = { "dbt/packages.yml": `packages: [${listed}]`, ...present };
  const workspace = await workspaceOf(dbtFiles({ a: "{{ ref('invoices') }}", ...packages }));
  expect(lineageOf(workspace.locations[0].graph).filter((line) => line.startsWith("?"))).toEqual(
    absent ? [`? ${absent} is not installed; \`dbt deps\` does that`] : [],
  );
  expect(checkWorkspace(workspace).diagnostics).toHaveLength(absent ? 0 : 1);
});

test.for([
  "{% set c = {} %}{% do c.update({'schema': 's'}) %}{{ config(**c) }}",
  "{% set c = {} %}{% do c.update({'schema': 's'}) %}{{ config(c) }}",
  "{{ config(fromjson('{}')) }}",
  "{% if flags.FULL_REFRESH %}{% do config(schema='s') %}{% endif %}",
  "{% if flags.FULL_REFRESH %}{{ place('s') }}{% endif %}",
  "{{ maybe() }}",
  "{{ config(schema=model.package_name) }}",
  "{{ config(schema=flags.WHICH) }}",
  "{{ config(schema=database) }}",
])("no key is made up for %s", async (sql) => {
  const macros = `{% macro place(schema) %}{{ config(schema=schema) }}{% endmacro %}
    {% macro maybe() %}{% if flags.FULL_REFRESH %}{{ place('s') }}{% endif %}{% endmacro %}`;
  const files = dbtFiles({ a: sql, b: "{{ place('s') }}", "dbt/macros/m.sql": macros });
  expect(await lineage(files)).toEqual(["s/b", expect.stringMatching(/^\? only dbt/)]);
});

test("each `ref` of a cycle is marked, also through an ephemeral model", async () => {
  const marks = async (models: Record<string, string>) =>
    checkWorkspace(await workspaceOf(dbtFiles(models)))
      .diagnostics.map(
        ({ rule, span }) => `${rule} ${span.file.split("/").at(-1)}:${span.start.character}`,
      )
      .sort();
  const reads = (name: string) => `{{ ref('${name}') }}`;
  expect(await marks({ a: reads("c"), b: reads("a"), c: reads("b"), d: reads("c") })).toEqual(
    ["a", "b", "c"].map((name) => `dependency-cycle ${name}.sql:8`),
  );
  expect(await marks({ a: reads("a") })).toEqual(["dependency-cycle a.sql:8"]);
  expect(
    await marks({ a: reads("b"), b: `${reads("a")}{{ config(materialized='ephemeral') }}` }),
  ).toEqual(["dependency-cycle a.sql:0"]);
});

test("lineage follows the SQL, the macros and the schema files as they are typed", async () => {
  const workspace = await workspaceOf(
    dbtFiles({ ...two, c: "{{ ref('a') }}", "dbt/macros/m.sql": "", "dbt/models/schema.yml": "" }),
  );
  const after = (file: string, text: string) => {
    workspace.setText(`${root}/dbt/${file}`, text);
    return lineageOf(workspace.locations[0].graph).join(", ");
  };
  expect(after("models/b.sql", "{{ source('raw', 'tills') }}")).toBe("a, b < raw/tills, c < a");
  expect(after("models/c.sql", "{{ pick() }}")).toBe("a, b < raw/tills, c");
  expect(after("macros/m.sql", "{% macro pick() %}{{ ref('b') }}{% endmacro %}")).toContain(
    "c < b",
  );
  expect(after("models/schema.yml", "models: [{name: b, config: {schema: s}}]")).toContain(
    "c < s/b",
  );
  expect(after("models/schema.yml", "models: [{name")).toContain("does not parse");
});

test.for([
  ["CRLF and a BOM", (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["lone carriage returns", (text: string) => text.replaceAll("\n", "\r")],
  ["document markers", (text: string) => `---\n${text}...\n`],
] as const)("YAML files with %s read the same", async ([, change]) => {
  const files = dbtFiles({ a: "{{ source('raw', 'tills') }}" });
  for (const name of Object.keys(files))
    if (/\.ya?ml$/.test(name)) files[name] = change(files[name]);
  expect(await lineage(files)).toEqual(["a < raw/tills"]);
});

test.for(["profiles.yml", "packages.yml", "selectors.yml", "models/schema.yml"])(
  "a %s that does not parse is marked",
  async (name) => {
    const workspace = await workspaceOf(dbtFiles({ ...two, [`dbt/${name}`]: "a:\n\t- b\n" }));
    expect(checkWorkspace(workspace).diagnostics).toMatchObject([
      { rule: "invalid-yaml", span: { file: `${root}/dbt/${name}` } },
    ]);
  },
);

test("a job that reaches what is unread says so, and one that names what was read does not", async () => {
  const { jobs } = await graphOf(
    dbtFiles({
      a: "select 1",
      "shop/defs/more/defs.yaml": "type: dagster_fivetran.FivetranAccountComponent",
      "shop/defs/jobs.py": `
        import dagster as dg
        every = dg.define_asset_job("every")
        kind = dg.define_asset_job("kind", "kind:dbt")
        named = dg.define_asset_job("named", "a")`,
    }),
  );
  expect(jobs).toMatchObject([
    { name: "every", assets: ["a"], unsure: true },
    { name: "kind", assets: ["a"], unsure: true },
    { name: "named", assets: ["a"], unsure: undefined },
  ]);
});

test.for([
  ["select: state:modified", "only dbt can work out this selection"],
  ['translation: {key: "{{ node.checksum }}"}', "only dbt can work out a property that it needs"],
  ['translation: {key: "{{ env.UNSET }}_{{ node.name }}"}', "the variable UNSET is not set"],
])("with `%s`, no asset is made up", async ([attribute, reason]) => {
  const files = dbtFiles({ ...two, [componentFile]: `${dbtComponent}  ${attribute}` });
  expect(await lineage(files)).toEqual([`? ${reason}`]);
});

test("a chain of thousands of models is translated without recursion", async () => {
  const chain = Array.from({ length: 3_000 }, (_, index) => [
    `m${index}`,
    `{{ ref('m${index + 1}') }}`,
  ]);
  const { assets, unknown } = await graphOf(dbtFiles({ ...Object.fromEntries(chain), m3000: "" }));
  expect([assets.length, unknown]).toEqual([3_001, []]);
});

test("on Windows, a project is found, and a translator sees its paths as dbt spells them there", async () => {
  const files = dbtFiles({
    "staging/a": "{{ source('raw', 'tills') }}",
    [componentFile]: `${dbtComponent}  select: path:models/staging\n  translation: {description: "{{ node.path }}"}`,
  });
  const disk = memoryFiles(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`C:/shop/${name}`, text])),
  );
  const onWindows = {
    read: (path: string) =>
      path.includes("/") ? undefined : disk.read(path.replaceAll("\\", "/")),
    list: (path: string) =>
      path.includes("/") ? undefined : disk.list(path.replaceAll("\\", "/")),
  };
  const shell = { variables: {}, tools };
  const workspace = new Workspace(onWindows, await pythonParser(), shell, {
    folders: ["C:\\shop"],
  });
  expect(workspace.locations[0].graph.assets[0]).toMatchObject({
    deps: ["raw/tills"],
    description: "staging\\a.sql",
    span: { file: "C:\\shop\\dbt\\models\\staging\\a.sql" },
  });
});
