/** The tools that need no Python. */
import { execFileSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { maxAnswerLength } from "../../cli/mcp/pages.ts";
import { project } from "../support/fixtures.ts";
import { definitions, type Project } from "../support/project.ts";
import { connectAgent } from "./client.ts";

async function agentIn(it: Project, ...flags: string[]) {
  const agent = await connectAgent(it, ...flags);
  onTestFinished(() => agent.client.close());
  return agent;
}

const keysOf = ({ assets }: { assets: { key: string }[] }) => assets.map(({ key }) => key);

test("there are at most twelve tools, and those that run code say so", async () => {
  const { tools } = await (await agentIn(project({}))).client.listTools();
  expect(tools.length).toBeLessThanOrEqual(12);
  const running = tools.filter(({ annotations }) => !annotations!.readOnlyHint);
  expect(running.map(({ name }) => name)).toEqual(["load", "materialize", "preview", "why"]);
  for (const { name, description, inputSchema, annotations } of tools) {
    expect(description!.includes("RUNS CODE"), name).toBe(!annotations!.readOnlyHint);
    expect(annotations!.destructiveHint, name).toBe(name === "materialize");
    for (const argument of Object.values(inputSchema.properties!))
      expect(argument, name).toHaveProperty("description");
  }
});

test("each call sees the files as they are, a syntax error too", async () => {
  const it = project({});
  const agent = await agentIn(it);
  expect((await agent.refused("check")).message).toContain("No Dagster definitions");

  it.write({
    ...definitions(`
      import sales
      defs = dg.Definitions(dg.load_assets_from_package_module(sales))`),
    "sales/__init__.py": "import dagster as dg\n@dg.asset\ndef aaa(): ...\n",
  });
  expect(keysOf(await agent.call("lineage"))).toEqual(["aaa"]);
  // The same size, and within the same tick of a coarse clock.
  it.edit("sales/__init__.py", "aaa", "bbb");
  it.write({ "sales/more.py": "import dagster as dg\n@dg.asset\ndef child(bbb): ...\n" });
  expect(keysOf(await agent.call("lineage", { selection: "+child" }))).toEqual(["bbb", "child"]);

  it.edit("sales/more.py", "(bbb)", "(bbb");
  expect((await agent.call("check")).unread).toMatchObject([{ file: "sales/more.py", line: 2 }]);
  it.remove("sales/more.py");
  expect(await agent.call("check")).toEqual({
    summary: "No problems found.",
    unread: [],
    diagnostics: [],
  });
  expect((await agent.refused("asset", { asset: "bbc" })).message).toContain("Did you mean bbb?");
});

test("5,000 assets and 1,000 mistakes come in parts, in the shapes of the command line", async () => {
  const sound = Array.from({ length: 4_000 }, (_, n) => `@dg.asset\ndef table_${n}(): ...`);
  const mistakes = Array.from({ length: 1_000 }, (_, n) => `@dg.asset\ndef bad_${n}(no_${n}): ...`);
  const it = project(definitions([...sound, ...mistakes].join("\n")));
  const agent = await agentIn(it);
  const readAll = async (tool: string, list: string) => {
    const first = await agent.call(tool);
    const items = first[list];
    for (let { more } = first; more;) {
      expect(more).toMatchObject([{ at: list, shown: items.length }]);
      const next = await agent.call("more", { cursor: more[0].cursor });
      items.push(...next.value);
      more = next.more;
    }
    return items;
  };
  const printed = async (command: string) =>
    JSON.parse((await it.daglens(command, "--json")).output);

  const [assets, diagnostics] = [
    await readAll("lineage", "assets"),
    await readAll("check", "diagnostics"),
  ];
  expect(assets.length).toBeGreaterThanOrEqual(5_000);
  expect(assets).toEqual((await printed("graph")).assets);
  expect(diagnostics).toHaveLength(1_000);
  expect(diagnostics).toMatchObject(await printed("check"));
  expect((await agent.call("status")).counts).toEqual({ missing: assets.length });
  await agent.refused("asset", { asset: "x".repeat(10_000) });
  await agent.refused("check", { ["x".repeat(100_000)]: 1 });
  expect(agent.heard.filter(({ length }) => length > maxAnswerLength)).toEqual([]);
});

test("a read-only server starts no interpreter, whatever it is asked", async () => {
  const it = project({
    ...definitions(`note("imported")\n@dg.asset\ndef orders(): return 1`),
    "../python": `#!/bin/sh\necho started >> "$(dirname "$0")/project/out.txt"`,
  });
  const commit = "git init -qb main && git add . && git -c user.name=t -c user.email= commit -qm t";
  execFileSync("sh", ["-c", `chmod +x ../python && ${commit}`], { cwd: it.root, env: it.env });
  it.edit("definitions.py", "return 1", "return 2");
  // As the extension starts it. `impact` must still find git.
  Object.assign(it.env, { DAGLENS_PATH: it.env.PATH, PATH: "/nowhere" });
  const flags = ["--python", join(it.scratch, "python")];
  const agent = await agentIn(it, "--read-only", ...flags);

  const { tools } = await agent.client.listTools();
  expect(tools.filter(({ annotations }) => !annotations!.readOnlyHint)).toEqual([]);
  const askAll = async () => {
    for (const { name, inputSchema } of tools) {
      const names = Object.keys(inputSchema.properties!);
      for (const input of [{}, { load: true }, ...names.map((each) => ({ [each]: "orders" }))])
        await agent.client.callTool({ name, arguments: input });
    }
  };
  await askAll();
  expect(existsSync(it.dataFolder)).toBe(false);
  await it.keepRunner();
  await askAll();
  expect(await agent.call("impact")).toMatchObject({ changed: ["orders"], summary: "1 changed" });
  for (const name of ["load", "materialize", "preview", "why"])
    expect((await agent.refused(name, { asset: "orders" })).message).toContain("There is no tool");
  expect(it.notes()).toEqual([]);

  await (await agentIn(it, ...flags)).refused("load");
  expect(it.notes()).toContain("started");
});

test("the secrets of dlt and dbt are hidden, however and wherever they are written", async () => {
  const planted = Array.from({ length: 6 }, (_, n) => `planted-${n}-0123456789`);
  const it = project({
    ...definitions("@dg.asset\ndef orders(): ..."),
    ".dlt/secrets.toml": `hook = "${planted[0]}"\ndb = { password = "${planted[1]}" }\npem = """\n${planted[2]}\n"""`,
    "../account/.dlt/secrets.toml": `[[\nkey = "${planted[3]}"`,
    "../account/.dbt/profiles.yml": `shop: { outputs: { dev: { pass: ${planted[4]}, type: redshift } } }`,
    "../elsewhere/profiles.yml": `password: >-\n  ${planted[5]}`,
  });
  const home = join(it.scratch, "account");
  Object.assign(it.env, { HOME: home, USERPROFILE: home, DBT_PROFILES_DIR: "../elsewhere" });
  const asset = [...planted, "redshift"].join(" ");
  expect((await (await agentIn(it)).refused("asset", { asset })).message).toContain(
    "${hook} ${password} ${pem} ${key} ${pass} ${password} redshift",
  );
});

test("an argument that cannot be meant is refused by its name", async () => {
  const it = project(definitions("@dg.asset\ndef orders(): ..."));
  const commit = "git init -qb main && git add . && git -c user.name=t -c user.email= commit -qm t";
  execFileSync("sh", ["-c", commit], { cwd: it.root, env: it.env });
  const agent = await agentIn(it);
  for (const [tool, input, words] of [
    ["impact", { revision: "a\0b" }, "no revision"],
    ["asset", { asset: "orders", partition: "a" }, "not partitioned"],
    ["materialize", { selection: "orders", key: ["id"] }, "needs `compare`"],
  ] as const)
    expect((await agent.refused(tool, input)).message).toContain(words);
});

test("a server that starts deep in a project checks all of it, and sees edits above its folder", async () => {
  const it = project({
    "pyproject.toml": '[tool.dagster]\nmodule_name = "shop.definitions"\n',
    "shop/__init__.py": "",
    "shop/definitions.py": "import dagster as dg\n@dg.asset\ndef revenue(ordrs): ...\n",
    "shop/notes/plan.md": "",
  });
  const agent = await connectAgent({
    root: join(it.root, "shop", "notes"),
    env: it.env,
    scratch: it.scratch,
  });
  onTestFinished(() => agent.client.close());
  expect((await agent.call("check")).diagnostics).toMatchObject([{ file: "../definitions.py" }]);
  it.edit("shop/definitions.py", "ordrs", "");
  expect((await agent.call("check")).diagnostics).toEqual([]);
});

test("paths stay within the project", async () => {
  const it = project({ ...definitions("@dg.asset\ndef orders(): ..."), "../outside.yaml": "a: 1" });
  symlinkSync(it.scratch, join(it.root, "link"));
  const agent = await agentIn(it);
  for (const path of ["../outside.yaml", join(it.scratch, "outside.yaml"), "link/outside.yaml"]) {
    const refusal = { message: expect.stringContaining("within the project") };
    expect(await agent.refused("check", { path })).toMatchObject(refusal);
    const input = { selection: "orders", config_files: [path] };
    expect(await agent.refused("materialize", input)).toMatchObject(refusal);
  }
  const pattern = { selection: "orders", config_files: ["l*/outside.yaml"] };
  expect((await agent.refused("materialize", pattern)).message).toContain("is a pattern");
  expect((await agent.call("check", { path: "definitions.py" })).diagnostics).toEqual([]);
});

test("the server answers what it was asked, and ends when its input closes", async () => {
  const server = project(definitions("@dg.asset\ndef orders(): ...")).start(["mcp"]);
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "check" } };
  server.child.stdin.end(`not JSON\n${JSON.stringify(request)}\n`);
  expect(await server.exit).toBe(0);
  expect(JSON.parse(server.output).result.content[0].text).toContain("No problems found.");
});
