/** A small project whose results depend on code of every kind, and random edits of it. */
import * as fc from "fast-check";
import { python } from "./repository.ts";

/** Ways for an asset to get a number. */
const sources = [
  "0",
  "helpers.scale(3)",
  "scaled(2)",
  "helpers.chained(1)",
  "helpers.RATE",
  "helpers.TABLE['b']",
  "helpers.Pricer().price()",
  "helpers.Discounted().price()",
  "helpers.wrapped()",
  "helpers.REGISTRY['one']()",
  "getattr(helpers, 'sca' + 'le')(1)",
  "helpers.from_file()",
  "len((HERE / 'query.sql').read_text())",
  "config.rows",
  "store.size()",
];

const helpers = (n: number[], note: string) => `${note}
import functools, json
from pathlib import Path
from settings import OFFSET
RATE = ${n[0]}
TABLE = {"a": 1}
TABLE["b"] = ${n[1]}
REGISTRY = {}
def scale(x, by=${n[2]}):
    return x * by + ${n[3]}
def chained(x):
    return scale(x) + OFFSET
class Pricer:
    base = ${n[4]}
    def price(self):
        return self.base + self.extra()
    def extra(self):
        return ${n[5]}
class Discounted(Pricer):
    def extra(self):
        return -${n[6]}
def plus(fn):
    @functools.wraps(fn)
    def inner():
        return fn() + ${n[7]}
    return inner
@plus
def wrapped():
    return RATE
def register(fn):
    REGISTRY[fn.__name__] = fn
@register
def one():
    return ${n[8]}
def from_file():
    return json.loads((Path(__file__).parent / "limits.json").read_text())["limit"]
`;
const numberCount = 15;

interface Recipe {
  source: string;
  inputs: string[];
  own: number;
  file: string;
}

const index = fc.nat(1_000);
export const edits = fc.record({
  kind: fc.constantFrom(
    ...(["number", "number", "number", "number", "number", "body", "source"] as const),
    ...(["inputs", "add", "remove", "move", "rename-module", "comment"] as const),
  ),
  which: index,
  other: index,
});
type Edit = typeof edits extends fc.Arbitrary<infer Value> ? Value : never;

export class RandomProject {
  numbers = Array<number>(numberCount).fill(1);
  module = "helpers";
  note = "";
  made = 0;
  readonly assets = new Map<string, Recipe>();

  constructor() {
    for (const which of sources.keys()) this.apply({ kind: "add", which, other: which * 7 });
  }

  apply({ kind, which, other }: Edit) {
    const names = [...this.assets.keys()];
    const name = names[which % names.length]!;
    const recipe = this.assets.get(name)!;
    const oneOf = (among: string[]) => (other % 3 === 0 ? [] : among.slice(other % 5).slice(0, 1));
    if (kind === "number") this.numbers[which % numberCount]! += 1;
    else if (kind === "body") recipe.own += 1;
    else if (kind === "source") recipe.source = sources[other % sources.length]!;
    else if (kind === "inputs") recipe.inputs = oneOf(names.slice(0, names.indexOf(name)));
    else if (kind === "move") recipe.file = recipe.file === "left" ? "right" : "left";
    else if (kind === "rename-module") this.module = `helpers_${which}`;
    else if (kind === "comment") this.note += "# A note.\n";
    else if (kind === "add") {
      const [source, file] = [sources[which % sources.length]!, which % 2 ? "left" : "right"];
      const inputs = oneOf(names.toReversed());
      this.assets.set(`table_${this.made++}`, { source, inputs, own: 0, file });
    } else {
      this.assets.delete(name);
      for (const each of this.assets.values())
        each.inputs = each.inputs.filter((it) => it !== name);
    }
  }

  files(): Record<string, string> {
    const n = this.numbers;
    const assetsIn = (wanted: string) =>
      [...this.assets]
        .filter(([, { file }]) => file === wanted)
        .map(([name, { source, inputs, own }]) => {
          const given = { "config.rows": "config: Limits", "store.size()": "store: Store" }[source];
          const parameters = [...inputs, given].filter(Boolean).join(", ");
          return `@dg.asset\ndef ${name}(${parameters}):\n    return [${[own, source, ...inputs].join(", ")}]\n`;
        });
    const imports = python(`
      from pathlib import Path
      import ${this.module} as helpers
      from ${this.module} import scale as scaled
      from parts import Limits, Store
      HERE = Path(__file__).parent`);
    return {
      [`${this.module}.py`]: helpers(n, this.note),
      "settings.py": `OFFSET = ${n[9]}\n`,
      "limits.json": `{"limit": ${n[10]}}`,
      "query.sql": `select ${"1".repeat(n[11]!)}`,
      "parts.py": python(`
        class Limits(dg.Config):
            rows: int = ${n[12]}
        class Store(dg.ConfigurableResource):
            shelves: int
            def size(self):
                return self.shelves * ${n[13]}`),
      "left.py": [imports, ...assetsIn("left")].join("\n"),
      "right.py": [imports, ...assetsIn("right")].join("\n"),
      "definitions.py": python(`
        import left, right
        from parts import Store
        defs = dg.Definitions(
            dg.load_assets_from_modules([left, right]),
            resources={"store": Store(shelves=${n[14]})},
        )`),
    };
  }
}
