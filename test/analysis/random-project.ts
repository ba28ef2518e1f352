/** Writes a seeded project whose assets reach their numbers in many of the ways that Python allows. */
import * as fc from "fast-check";

type Files = Record<string, string>;

interface Tools {
  /** A fresh name. */
  n: string;
  /** A number that an edit may change. */
  num: () => string;
  /** An expression of something that was defined before. */
  use: () => string;
  file: (name: string, text: string) => void;
}

/** Its lines, the expression that reads it, and lines that change it later from any module. */
type Form = (tools: Tools) => { code: string; read: string; changes?: string[] };

// `@@` stands for the way to the module of the definition.
const forms: Form[] = [
  ({ n, num, use }) => ({ code: `${n} = ${num()} + ${use()}`, read: `@@${n}` }),
  ({ n, num, use }) => ({
    code: `def ${n}(x=${num()}):\n    return x + ${use()}`,
    read: `@@${n}()`,
  }),
  ({ n, num }) => ({ code: `${n}, ${n}b = ${num()}, ${num()}\n${n} += ${n}b`, read: `@@${n}` }),
  ({ n, num }) => ({ code: `${n} = len(b"${num()}") + int(b"${num()}")`, read: `@@${n}` }),
  ({ n, num }) => ({
    code: `${n} = {"a": [${num()}]}\ndef ${n}put(into, x):\n    into["a"].append(x)\n    return x\ndef ${n}all():\n    return ${n}["a"]`,
    read: `sum(@@${n}["a"])`,
    changes: [
      `@@${n}["a"].append(${num()})`,
      `_ = @@${n}put(@@${n}, ${num()})`,
      `alias = @@${n}all()\nalias += [${num()}]`,
      `for each in @@${n}.values():\n    each.insert(0, ${num()})`,
      `_ = [each.append(${num()}) for each in [@@${n}["a"]]]`,
      `_ = list(map(lambda x: @@${n}put(@@${n}, x), [${num()}]))`,
      `with contextlib.nullcontext():\n    held = {"in": @@${n}}\n    held["in"]["a"] = [${num()}]`,
    ],
  }),
  ({ n, num }) => ({
    code: `${n}v = ${num()}\ndef ${n}set(x):\n    global ${n}v\n    ${n}v = x\ndef ${n}():\n    return ${n}v`,
    read: `@@${n}()`,
    changes: [
      `@@${n}set(${num()})`,
      `_ = functools.partial(@@${n}set, ${num()})()`,
      `for step in [@@${n}set]:\n    step(${num()})`,
      `def later():\n    @@${n}set(${num()})\nlater()`,
    ],
  }),
  ({ n, num, use }) => ({
    code: `class ${n}B:\n    size = ${num()}\n    def get(self):\n        return self.size + ${use()}\n    def grow(self, x):\n        self.size = x\n        return self\nclass ${n}C(${n}B):\n    pass\n${n} = ${n}C()`,
    read: `@@${n}.get()`,
    changes: [
      `_ = @@${n}.grow(${num()})`,
      `@@${n}B.size = ${num()}`,
      `setattr(@@${n}, "size", ${num()})`,
      `@@${n}C.get = lambda self: ${num()}`,
      `type(@@${n}).size = ${num()}`,
    ],
  }),
  ({ n, num, use }) => ({
    code: `def ${n}d(by):\n    def outer(fn):\n        @functools.wraps(fn)\n        def inner(*args, **kwargs):\n            return fn() + by + ${num()}\n        return inner\n    return outer\n@${n}d(${num()})\ndef ${n}():\n    return ${use()}`,
    read: `@@${n}()`,
  }),
  ({ n, num }) => ({
    code: `${n} = []\ndef ${n}add(fn):\n    ${n}.append(fn)\n    return fn\ndef ${n}run(fn):\n    fn()`,
    read: `sum(each() for each in @@${n})`,
    changes: [
      `@@@${n}add\ndef plugin():\n    return ${num()}`,
      `@@@${n}run\ndef at_once():\n    @@${n}.append(lambda: ${num()})`,
    ],
  }),
  ({ n, num }) => ({
    code: `def ${n}make():\n    total = ${num()}\n    def add(x):\n        nonlocal total\n        total += x\n    return add, lambda: total\n${n}add, ${n} = ${n}make()`,
    read: `@@${n}()`,
    changes: [`@@${n}add(${num()})`, `_ = @@${n}add(${num()})`],
  }),
  ({ n, num }) => ({
    code: `def ${n}(x=0, seen=[${num()}]):\n    if x:\n        seen.append(x)\n    return sum(seen)`,
    read: `@@${n}()`,
    changes: [`@@${n}(${num()})`, `_ = @@${n}(${num()})`],
  }),
  ({ n, num }) => ({
    code: `class ${n}:\n    kinds = []\n    def __init_subclass__(cls):\n        ${n}.kinds.append(cls.size)\n    def __init__(self, x):\n        self.kinds.append(x)`,
    read: `sum(@@${n}.kinds)`,
    changes: [`class Kind(@@${n}):\n    size = ${num()}`, `_ = @@${n}(${num()})`],
  }),
  ({ n, num }) => ({
    code: `def ${n}f():\n    return ${num()}\ndef ${n}():\n    return globals()["${n}" + "f"]()`,
    read: `@@${n}()`,
  }),
  ({ n, num }) => ({
    code: `def ${n}(x):\n    match x:\n        case [1, rest] if rest:\n            return ${num()}\n    return 0`,
    read: `@@${n}([1, 2])`,
  }),
  ({ n, num, file }) => {
    file(`data/${n}.sql`, num());
    return {
      code: `def ${n}(name):\n    return int((ROOT / "data" / f"{name}.sql").read_text())`,
      read: `@@${n}("${n}")`,
    };
  },
  ({ n, num, file }) => {
    for (const name of ["a", "b"]) file(`${n}/${name}.csv`, num());
    return {
      code: `${n} = sum(int(open(path).read()) for path in ROOT.glob("${n}/*.csv"))`,
      read: `@@${n}`,
    };
  },
  ({ n, num, file }) => {
    file(`${n}/list.json`, '["first"]');
    file(`${n}/first.txt`, num());
    return {
      code: `class ${n}:\n    def __init__(self, folder):\n        self.folder = folder\n    def read(self):\n        names = json.loads((self.folder / "list.json").read_text())\n        return sum(int((self.folder / (name + ".txt")).read_text()) for name in names)`,
      read: `@@${n}(ROOT / "${n}").read()`,
    };
  },
];

const modules = ["lib.first", "lib.second", "third", "defs"];

export async function randomProject(seed: number) {
  const draws = await fc.sample(fc.noBias(fc.nat(9_999)), { seed, numRuns: 1_000 });
  const random = () => draws.pop()! / 10_000;
  const pick = <Item>(items: Item[]) => items[Math.floor(random() * items.length)]!;
  const files: Files = { "lib/__init__.py": "" };
  const defined: { home: string; read: string; changes?: string[] }[] = [];
  let numbers = 0;
  const num = () => String(1_000 + ++numbers);

  for (const module of modules) {
    const up = module.split(".").length - 1;
    const lines = [
      "import contextlib, functools, importlib, json, pathlib",
      `ROOT = pathlib.Path(__file__).parents[${up}]`,
    ];
    const linked = (text: string, home: string) => {
      const alias = home.replace(".", "_");
      const style = home === module ? "own" : pick(["dotted", "alias", "from", "from"]);
      if (style === "dotted") lines.push(`import ${home}`);
      if (style === "alias") lines.push(`import ${home} as ${alias}`);
      const source = up > 0 ? home.replace("lib", "") : home;
      const names = [...new Set(text.match(/(?<=@@)\w+/g))];
      if (style === "from") lines.push(`from ${source} import ${names.join(", ")}`);
      return text.replace(/@@(?!@)/g, { dotted: `${home}.`, alias: `${alias}.` }[style] ?? "");
    };
    const use = () => {
      const earlier = defined.length > 0 && random() < 0.7 ? pick(defined) : undefined;
      return earlier ? linked(earlier.read, earlier.home) : num();
    };
    for (let count = 0; count < 4; count++) {
      const n = `n${seed}_${defined.length}_`;
      const form = pick(forms);
      const file = (name: string, text: string) => void (files[name] = text);
      const { code, read, changes } = form({ n, num, use, file });
      lines.push(code);
      defined.push({ home: module, read, changes });
      const changed = defined.filter(({ changes }) => changes);
      const target = changed.length > 0 ? pick(changed) : undefined;
      if (target) lines.push(linked(pick(target.changes!), target.home));
    }
    if (module === "defs") {
      const names = Array.from({ length: 8 }, (_, index) => `a${index}`);
      for (const name of names) {
        const body = use();
        lines.push(`@dg.asset\ndef ${name}():\n    return ${body}`);
      }
      const [inner, argument] = [use(), use()];
      lines.push(
        `def make(name, size):\n    @dg.asset(name=name)\n    def made():\n        return size + ${inner}\n    return made`,
        `TABLE = {"m0": ${num()}, "m1": ${num()}}`,
        `made = [make(name, size) for name, size in TABLE.items()] + [make("m2", ${argument})]`,
        `defs = dg.Definitions(assets=[${names.join(", ")}, *made])`,
      );
      lines.unshift("import lib.first, lib.second, third");
    }
    files[`${module.replace(".", "/")}.py`] = lines.join("\n") + "\n";
  }

  const number = /\b1\d{3}\b/g;
  const present = Object.values(files).flatMap((text) => text.match(number) ?? []);
  const edit = (): Files => {
    const old = pick(present);
    const entries = Object.entries(files).map(([name, text]) => [
      name,
      text.replace(number, (found) => (found === old ? `7${old}` : found)),
    ]);
    return Object.fromEntries(entries);
  };
  return { files, edit };
}
