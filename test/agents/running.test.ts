/** The tools that run the user's code, with real Dagster. */
import { afterAll, beforeAll, expect, test } from "vitest";
import { maxAnswerLength } from "../../cli/mcp/pages.ts";
import { sharedProject } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";
import { connectAgent, type Agent } from "./client.ts";

/** Each holds "zq", which nothing else in an answer does. */
const planted = {
  shell: 'zq-shell/pa55 "wörd"+zq9',
  dotenv: "zq-dotenv#zq-after-the-hash",
  tenant: "zqtenant",
  config: "zq-config-77",
};

const it = sharedProject(
  {
    ".env": `SERVICE_TOKEN=${planted.dotenv}\nTENANT=${planted.tenant}\n`,
    "rates.py": "def convert(amount):\n    return amount * 2\n",
    ...definitions(String.raw`
      import json, os, time, urllib.parse
      import pandas as pd
      from rates import convert

      @dg.asset
      def orders():
          return pd.DataFrame({"id": [1, 2, 3], "amount": [0, 10, 20]})

      @dg.asset
      def revenue(orders):
          return orders.assign(euros=convert(orders.amount))

      @dg.asset(automation_condition=dg.AutomationCondition.eager())
      def report(revenue): ...

      class Login(dg.Config):
          password: str

      @dg.asset(key_prefix=os.environ["TENANT"], tags={"for": os.environ["TENANT"]})
      def leaky(context, config: Login):
          secrets = [os.environ["DB_PASSWORD"], os.environ["SERVICE_TOKEN"], config.password]
          for secret in secrets:
              print(secret, json.dumps(secret), urllib.parse.quote_plus(secret), secret.encode())
              context.log.info("x" * (100_000 - 7) + secret)
          print(secrets[0] * 2_000)
          context.add_output_metadata({secrets[1]: secrets[0], "all": secrets})
          return pd.DataFrame({"cell": secrets, "api_key": "zq-cell", "at": time.time()})

      @dg.asset
      def broken():
          connect = lambda **_: 1 / 0
          try:
              connect(password="zq-literal")
          except ZeroDivisionError as error:
              raise ValueError(f"{dict(os.environ)} {'long ' * 9_000}") from error

      @dg.asset
      def wide():
          return pd.DataFrame({f"column_{n}": range(50) for n in range(500)})

      @dg.asset
      def slow(context):
          note(context.run.run_id)
          time.sleep(600)`),
  },
  { env: { DB_PASSWORD: planted.shell, DEBUG: "1", VERBOSE: "true" } },
);

let agent: Agent;
beforeAll(async () => {
  agent = await connectAgent(it);
});
afterAll(async () => {
  await agent.client.close();
  expect(agent.faults).toEqual([]);
});

test("an agent finds a mistake, repairs the file, materializes, and reads the comparison", async () => {
  await agent.call("materialize", { selection: "orders,revenue" });
  it.edit("definitions.py", "def revenue(orders)", "def revenue(ordrs)");
  it.edit("rates.py", "* 2", "* 3");

  const [mistake, ...others] = (await agent.call("check")).diagnostics;
  expect(others).toEqual([]);
  expect(mistake).toMatchObject({
    severity: "error",
    message: expect.stringContaining("`orders`"),
  });
  const lines = it.read(mistake.file).split("\n");
  lines[mistake.line - 1] = lines[mistake.line - 1]!.replace("ordrs", "orders");
  it.write({ [mistake.file]: lines.join("\n") });
  expect((await agent.call("check")).diagnostics).toEqual([]);
  expect(await agent.call("asset", { asset: "revenue" })).toMatchObject({
    state: "outdated",
    outdated: { file: "rates.py", line: 1 },
  });

  const loop = { selection: "*revenue", outdated: true, compare: true };
  const plan = await agent.call("materialize", { ...loop, dry_run: true });
  expect(plan).toMatchObject({ run: null, state: "planned" });
  const { state, assets, comparison } = await agent.call("materialize", loop);
  expect(state).toBe("succeeded");
  expect(assets).toMatchObject([
    { asset: "revenue", action: "run", explanation: expect.stringContaining("convert") },
    { asset: "orders", action: "skip" },
  ]);
  expect(comparison).toMatchObject([
    {
      asset: "revenue",
      key: ["id"],
      rows: { before: 3, after: 3, added: 0, removed: 0, changed: 2 },
    },
  ]);
  expect(comparison[0].examples.changed).toContainEqual({
    key: { id: "3" },
    before: { euros: "40" },
    after: { euros: "60" },
  });
  expect(await agent.call("materialize", { selection: "broken", compare: true })).toMatchObject({
    comparison: [],
    notCompared: [{ asset: "broken", state: "not-built" }],
  });
  expect((await agent.call("materialize", loop)).state).toBe("up-to-date");

  const view = {
    asset: "revenue",
    columns: ["amount"],
    filter: ["amount>0"],
    sort: ["amount:desc"],
  };
  expect(await agent.call("preview", view)).toMatchObject({
    matchingRows: 2,
    rows: [["20"], ["10"]],
  });
  expect((await agent.call("why", { asset: "report" })).sentence).toContain("report");
});

test("no answer holds a planted value, and none is too long", async () => {
  const asset = "${TENANT}/leaky";
  const config = { ops: { zqtenant__leaky: { config: { password: planted.config } } } };
  const { assets } = await agent.call("lineage", { selection: 'key:"*leaky"' });
  expect(assets).toMatchObject([{ key: asset }]);
  await agent.call("materialize", { selection: asset, config });
  const { comparison } = await agent.call("materialize", {
    selection: asset,
    config,
    compare: true,
  });
  expect(JSON.stringify(comparison[0].examples)).toContain("${DB_PASSWORD}");
  expect((await agent.call("run")).config).toMatchObject({
    ops: { "${TENANT}__leaky": { config: { password: "[hidden]" } } },
  });
  expect((await agent.call("asset", { asset })).materializations[0].metadata).toMatchObject({
    "${SERVICE_TOKEN}": { value: "${DB_PASSWORD}" },
  });
  expect(
    (await agent.call("preview", { asset, profile: true, columns: ["cell", "api_key"] })).rows,
  ).toEqual([
    ["${DB_PASSWORD}", "[hidden]"],
    ["${SERVICE_TOKEN}", "[hidden]"],
    ["[hidden]", "[hidden]"],
  ]);
  expect((await agent.call("logs", { search: "pa55" })).total).toBe(0);
  const { lines, more } = await agent.call("logs", { step: asset });
  expect(lines).toContainEqual({
    step: asset,
    text: `\${DB_PASSWORD} "\${DB_PASSWORD}" \${DB_PASSWORD} b'\${DB_PASSWORD}'`,
  });
  expect(more.length).toBeGreaterThan(2);
  for (const { cursor } of more) more.push(...((await agent.call("more", { cursor })).more ?? []));

  const [cause] = (await agent.call("materialize", { selection: "broken" })).causes;
  expect(cause).toMatchObject({
    step: "broken",
    file: "definitions.py",
    code: expect.stringMatching(/^raise/),
  });
  expect(cause.exceptions[0].message).toContain("'DEBUG': '1'");
  expect(cause.exceptions[1].frames[1].code).toBe('connect(password="[hidden]")');
  await agent.call("status");

  expect(agent.heard.flatMap((text) => text.match(/.{0,30}zq.{0,30}/g) ?? [])).toEqual([]);
  expect(agent.heard.filter(({ length }) => length > maxAnswerLength)).toEqual([]);
});

test("a wide table is cut, and says how to get the rest", async () => {
  await agent.call("materialize", { selection: "wide" });
  const { totalRows, columns, rows, nextOffset, more } = await agent.call("preview", {
    asset: "wide",
  });
  expect({ totalRows, nextOffset }).toEqual({ totalRows: 50, nextOffset: 20 });
  expect(rows.length).toBeGreaterThan(1);
  expect(more).toContainEqual(expect.objectContaining({ at: "columns", shown: columns.length }));
});

test.each(["the call is canceled", "the input closes"])(
  "the run is canceled if %s",
  async (how) => {
    it.remove("out.txt");
    const own = await connectAgent(it);
    const giveUp = new AbortController();
    const call = own.call("materialize", { selection: "slow" }, { signal: giveUp.signal });
    const settled = Promise.allSettled([call]);
    await expect.poll(() => it.notes()).toHaveLength(1);
    await expect.poll(() => own.heard).toContain("0 of 1 steps have ended");
    if (how === "the call is canceled") giveUp.abort();
    else await own.client.close();

    const stateOfRun = async () => (await agent.call("run", { run: it.notes()[0] })).summary.state;
    await expect.poll(stateOfRun).toBe("canceled");
    await Promise.all([settled, own.client.close()]);
  },
);
