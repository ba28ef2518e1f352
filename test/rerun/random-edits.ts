/** After random edits, `--outdated` must end with the data that Dagster builds from nothing. */
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "../support/fixtures.ts";
import { dedent } from "../support/project.ts";
import { Workshop } from "./workshop.ts";

// `#name` is a small number. Many results are rounded, so that an edit often leaves one as it was.
const templates = {
  "limits.json": '{"floor": #floor}',
  "queries/stock.sql": "select #stock * 10",
  "config.yaml": "ops: {sized: {config: {size: #size}}}",
  "money.py": dedent(`
    import dataclasses
    VAT = #vat
    RATES = {"eur": #rate, "usd": 2}
    def rounded(amount): return amount // (2 + #rounding)
    def taxed(amount): return rounded(amount + VAT)
    def unused(): return #unused
    @dataclasses.dataclass
    class Line:
        amount: int
        units: int = #units // 2
    class Basket:
        fee = #fee
        def __init__(self, amount): self.amount = amount
        def total(self): return self.amount + self.fee + #method`),
  "definitions.py": dedent(`
    import json, os, sqlite3
    from pathlib import Path
    import dagster as dg
    import money
    from money import Basket, Line, taxed

    def built(name, value):
        with open(os.path.join(os.environ["LAKE"], "log"), "a") as log:
            log.write(f"{name}={value!r}\\n")
        return value
    def lake(name): return Path(os.environ["LAKE"], name)

    class Size(dg.Config):
        size: int
        bonus: int = #bonus
    class Shop(dg.ConfigurableResource):
        margin: int
        def price(self, amount): return amount + self.margin + #pricing
    class Texts(dg.ConfigurableIOManager):
        def handle_output(self, context, value):
            lake(context.asset_key.path[0]).write_text(str(value + #writing))
        def load_input(self, context):
            return int(lake(context.asset_key.path[0]).read_text()) + #reading

    @dg.asset
    def orders(): return built("orders", [[1, 4], [1.0, 4], [True, 4], [1, 2 + 2]][#orders])
    @dg.asset
    def gross(orders): return built("gross", [taxed(order) for order in orders])
    @dg.asset
    def euros(gross): return built("euros", sum(gross) * money.RATES["eur"] // 3)
    @dg.asset
    def line(euros): return built("line", Line(int(euros) + #line // 2))
    @dg.asset
    def basket(line):
        built("basket", line)
        return Basket(line.amount * line.units)
    @dg.asset
    def bill(basket): return built("bill", basket.total() // 2)
    @dg.asset
    def sized(config: Size): return built("sized", (config.size + config.bonus) // 2)
    @dg.asset(io_manager_key="texts")
    def priced(sized, shop: Shop): return built("priced", shop.price(sized) // 2)
    @dg.asset
    def floored(priced):
        limits = json.loads(Path(__file__).with_name("limits.json").read_text())
        return built("floored", max(priced, limits["floor"]))
    @dg.asset
    def stock():
        query = (Path(__file__).parent / "queries" / "stock.sql").read_text()
        lake("stock").write_text(str(sqlite3.connect(":memory:").execute(query).fetchone()[0]))
        return built("stock", "stock")
    @dg.asset
    def by_name(stock): return built("by_name", int(lake(stock).read_text()) // 20)
    @dg.asset(deps=[stock])
    def by_deps(): return built("by_deps", int(lake("stock").read_text()) // 20)
    @dg.asset
    def summary(bill, floored, by_name, by_deps):
        return built("summary", (bill, floored, by_name, by_deps, #summary))

    assets = [orders, gross, euros, line, basket, bill, sized, priced, floored, stock, by_name, by_deps, summary]
    resources = {"shop": Shop(margin=#margin), "texts": Texts()}
    defs = dg.Definitions(assets, resources=resources)`),
};

const source = Object.values(templates).join("\n");
const slots = source.match(/#\w+/g)!;
const assets = /assets = \[(.*)\]/.exec(source)![1]!.split(", ");

const round = fc.record({
  edits: fc.array(fc.tuple(fc.constantFrom(...slots), fc.nat(3)), { minLength: 1, maxLength: 3 }),
  /** Part of the work is sometimes done first, in a way of its own. */
  first: fc.option(fc.tuple(fc.constantFrom(...assets), fc.boolean()), { freq: 2 }),
});

const oracle = `
  import os, sys
  import dagster as dg, yaml
  for folder in sys.argv[1:]:
      if os.fork() == 0:
          os.chdir(folder)
          sys.path[0] = os.environ["LAKE"] = os.getcwd()
          import definitions as it
          config = {**yaml.safe_load(open("config.yaml")), "loggers": {"console": {"config": {"log_level": "ERROR"}}}}
          dg.materialize(it.assets, resources={**it.resources, "io_manager": dg.mem_io_manager}, run_config=config)
          os._exit(0)
      os.wait()`;

function dataIn(log: string) {
  const lines = log.trim().split(/\r?\n/);
  return Object.fromEntries(lines.map((line) => line.split(/=(.*)/, 2)));
}

export function testRandomReruns(rounds: number, seed: number, environment?: string) {
  test(`--outdated ends with the data of a full rebuild, with seed ${seed}`, async () => {
    const shop = project({ "../lake/log": "" }, { kind: Workshop, environment }) as Workshop;
    shop.env.LAKE = `${shop.scratch}/lake`;
    const configFiles = [`${shop.root}/config.yaml`];
    const values = new Map<string, number>();
    const found = [];
    const reasons: string[] = [];
    const sampled = [...(await fc.sample(round, { seed, numRuns: rounds }))];
    for (const [number, { edits, first }] of sampled.entries()) {
      for (const [slot, value] of edits) values.set(slot, value);
      for (const [name, template] of Object.entries(templates)) {
        const text = template.replace(/#\w+/g, (slot) => String(values.get(slot) ?? 1));
        if (shop.read(name) !== text) shop.write({ [name]: text });
        shop.write({ [`../fresh/${number}/${name}`]: text });
      }
      if (first && number > 0) {
        const [query, isPlain] = first;
        if (isPlain) await shop.run({ selection: { kind: "query", query }, configFiles });
        else await shop.outdated({ query, configFiles });
      }
      const { state, why } = await shop.outdated({ configFiles });
      expect(["succeeded", "up-to-date"]).toContain(state);
      reasons.push(...Object.values(why));
      found.push(dataIn(shop.read("../lake/log")));
    }
    expect(await shop.outdated({ configFiles })).toMatchObject({ state: "up-to-date" });

    const folders = found.map((_, number) => `../fresh/${number}`);
    await shop.script(oracle, ...folders);
    expect(found).toEqual(folders.map((folder) => dataIn(shop.read(`${folder}/log`))));
    expect(reasons).toContain("skip same-input");
    expect(reasons.filter((it) => it.startsWith("skip")).length).toBeGreaterThan(
      reasons.length / 3,
    );
  });
}
