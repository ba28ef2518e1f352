/** Python is the oracle: each expression must give the text that Python gives. */
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { stringOf } from "../../language-server/analysis/evaluator/read.ts";
import { root, workspaceOf } from "../../language-server/testing/workspace.ts";
import { testPython } from "../../scripts/setup/python.ts";

const prelude = String.raw`
import copy, dataclasses, enum, functools, hashlib, itertools, json, os.path, re, textwrap, yaml
from collections import defaultdict, deque, namedtuple
from pathlib import Path
from typing import NamedTuple, Optional
from pydantic import BaseModel, Field, field_validator, model_validator

class Tier(enum.Enum):
    RAW = "bronze"
    CLEAN = "silver"
    @property
    def prefix(self): return self.value[:3]

class Zone(str, enum.Enum):
    EU = "eu"

@dataclasses.dataclass(frozen=True)
class Table:
    name: str
    tags: list = dataclasses.field(default_factory=list)
    @property
    def key(self): return f"t_{self.name}"

class Source(BaseModel):
    name: str = Field(alias="id")
    tier: Tier = Tier.RAW

class Catalog(BaseModel):
    sources: list[Source]
    main: Optional[Source] = None

class Tidy(BaseModel):
    name: str
    label: str = ""
    @field_validator("name")
    @classmethod
    def lower(cls, value): return value.lower()
    @model_validator(mode="after")
    def fill(self):
        self.label = self.name * 2
        return self

@functools.cache
def once(): return "once"

class Base:
    suffix = "base"
    def __init__(self, name): self.name = name
    def label(self): return f"{self.name}_{self.suffix}"
    @classmethod
    def make(cls): return cls("made")

class Child(Base):
    suffix = "child"
    def __init__(self, name): super().__init__(name.upper())
    def label(self): return super().label() + "!"

class Pair(NamedTuple):
    left: str
    right: str = "r"

def counter():
    count = 0
    def step():
        nonlocal count
        count += 1
        return count
    return step

def squares(n):
    for i in range(n):
        if i == 1: continue
        if i == 4: break
        yield i * i
    yield from [99]

def spread(a, b=2, *rest, c, d=4, **more): return [a, b, list(rest), c, d, sorted(more)]

def caught(table):
    try: return table["missing"]
    except (ValueError, LookupError): return "fallback"
    finally: table["seen"] = True

def grouped(words):
    groups = defaultdict(list)
    for word in words: groups[word[0]].append(word)
    return [f"{k}:{len(v)}" for k, v in groups.items()]

class Labels(BaseModel):
    kinds: set[str]
    owners: list[str]

def queued():
    queue = deque("abc")
    queue.appendleft(queue.pop())
    queue.extendleft("xy")
    queue.rotate(2)
    queue.rotate(-1)
    return [queue.popleft(), *queue]

def digested(*parts):
    state = hashlib.sha256()
    for part in parts: state.update(part.encode("utf-8"))
    return state.hexdigest()

def named(value):
    match value:
        case "a" | "b": return "early"
        case Tier.RAW: return "raw"
        case _: return "other"

def halve(n):
    steps = []
    while n > 1:
        n //= 2
        steps += [n]
    else: steps.append(0)
    return steps

def logged(fn):
    @functools.wraps(fn)
    def wrapper(*args, **kwargs): return "<" + fn(*args, **kwargs) + ">"
    return wrapper

@logged
def greet(name): return name

first, *middle, last = "abcd"
step = counter()

class Step:
    def __init__(self): self.log = []
    def __rshift__(self, other): return self.log + [other]
    def __enter__(self): return self.log
    def __exit__(self, *_): self.log.append("left")
    @property
    def title(self): return self.log[-1]
    @title.setter
    def title(self, text): self.log.append(text.lower())

def stepped():
    step = Step()
    with step as log: log.append("in")
    step.title = "T"
    return step >> step.title

def worklist(todo):
    for each in todo:
        if each < 3: todo.append(each + 1)
    return todo

def port(text):
    try: return int(text)
    except ValueError: return 80
`;

const expressions = String.raw`
f"{3:02d}_{'a':>3}_{1.5:.2f}_{{x}}_{'q'!r}_{7:{'0'}3}"
"a\tb\x41\u00e9" r"\n" 'c'
"%s_%03d_%%" % ("a", 7) + "%(k)s" % {"k": "v"}
"{}_{name}_{0}".replace("{0}", "{t.name}").format("a", name="b", t=Table("c"))
" Raw Orders-2 ".strip().lower().replace(" ", "_").title()
"a.b.c".split(".", 1) + "a.b.c".rsplit(".", 1) + " a  b ".split()
list("a_b_c".partition("_")) + list("abc".rpartition("_"))
["stg_a".removeprefix("stg_"), "a.sql".removesuffix(".sql"), "7".zfill(3), "xxaxx".rstrip("x")]
["abcdef"[1:-1], "abcdef"[::-1], "abcdef"[4:1:-2], [1, 2, 3][-1]]
[7 // 2, -7 % 3, 2 ** 5, 7 / 2, 4 / 2, 0x10 + 1_000]
[1 < 2 <= 2, "a" in "cat", 3 not in [1], None is None, [] == [], (1, 2) != (1, 3), first is not None]
["" or "b", 0 and 1, not [], "x" if {} else "y", (n := 4) + n]
[f"{a}{b}" for a in "ab" for b in range(3) if b != 1]
list({**{"a": 1, "b": 2}, "a": 3}.values()) + list(({"x": 1} | {"y": 2}).keys())
sorted({1, 2, 3} - {2} | {5}) + sorted(["bb", "a"], key=len, reverse=True)
[f"{i}{x}{y}" for i, (x, y) in enumerate(zip("ab", "cd"), start=1)]
[any(x > 1 for x in [1, 2]), all([]), sum([[1], [2]], []), max(1, 5), min([3, 2]), len("é😀")]
list(map(str.upper, filter(None, ["a", "", "b"]))) + list(reversed([1, 2]))
["".join(p) for p in itertools.product("ab", "xy")] + list(itertools.chain.from_iterable([[1], [2]]))
[functools.reduce(lambda a, b: a * b, [2, 3, 4]), functools.partial(spread, 1, c=0)(5)]
spread(*[1, 2, 3], **{"c": 5, "z": 0}, y=1)
[*"a b".split()] + [*middle + [1]] + [*Child.make().name] + [*list(squares(3))[1:]] + [*{*range(2)}]
[w := 1 if False else 2, w]
[first, middle, last, step(), step()]
list(squares(9)) + halve(20)
[caught({}), grouped(["ab", "ac", "b"]), named("b"), named(Tier.RAW), named(3)]
[t.name for t in Tier] + [Tier("silver").name, Tier["RAW"].prefix, str(Tier.RAW), Zone.EU + "_x"]
[Table("a").key, dataclasses.replace(Table("a"), name="b").key, list(dataclasses.asdict(Table("a")))]
[(s.name + s.tier.value) for s in Catalog(**{"sources": [{"id": "a"}, {"id": "b", "tier": "silver"}]}).sources]
Catalog.model_validate({"sources": [], "main": {"id": "m"}}).main.name
[Child("a").label(), Child.make().name, isinstance(Child("a"), Base), isinstance("a", (list, dict))]
[Pair("l").right, list(Pair("l")), namedtuple("P", "x y")(1, y=2).y]
[greet("a"), greet.__name__, getattr(Table("a"), "nope", "none"), hasattr(Base, "label")]
[str(Path("/a/b/c.tar.gz").parent / "d"), Path("x/y.sql").stem, Path("/a/b/c").parents[1].name]
[os.path.join("a", "b"), os.path.basename("a/b.py"), os.path.splitext("a/b.py")[0], os.path.dirname("/a")]
[re.sub(r"[^a-z]+", "_", "a-b  c"), re.sub(r"(?<!^)(?=[A-Z])", "_", "RawOrders"), re.compile("(a)").sub(r"\1\1", "ba")]
[re.match(r"(?P<a>\w+)-(\d+)", "ab-12").group("a"), re.search("b", "abc")[0], re.fullmatch("a", "ab"), re.sub(pattern="a", repl="b", string="aa")]
[Tidy(name="A").name, Tidy(name="B").label, once() is once()]
json.loads('{"a": [1, 2.5, null, true]}')["a"] + [textwrap.dedent("  a")]
list(yaml.safe_load("a: &x {k: no, t: 10:30, n: n}\nb: {<<: *x, k: 010}")["b"].values())
[len({Pair("a"), Pair("a"), Pair("b")}), {Pair("l"): 1}.get(Pair("l")), Table("a") in [Table("b")]]
Labels(kinds=[], owners=("a",)).owners + [len(Labels(kinds=["a", "a"], owners=[]).kinds)]
queued() + [digested("a", "é"), hashlib.md5("a".encode()).hexdigest()[:8]]
[int(digested("a"), 16) % 7, int(digested("a")[:6], base=16) + 1]
stepped() + worklist([1]) + [port("8"), port("")]
[k + str(len(list(g))) for k, g in itertools.groupby("aab")] + [a + b for a, b in itertools.pairwise("abc")]
[d["v"] for d in yaml.safe_load_all("v: 1.0\n---\nv: 1e3\n---\nv: 08")] + [os.path.relpath("/a/b/c", "/a")]
copy.deepcopy({"a": [1]}).setdefault("a", []) + [{"a": 1}.pop("a"), {}.get("b", 2)]
`
  .trim()
  .split("\n");

const source = `${prelude}\n${expressions.map((each, index) => `v${index} = str(${each})`).join("\n")}\n`;

test("expressions evaluate as they do in Python", async () => {
  const report = `print(json.dumps([globals()[f"v{i}"] for i in range(${expressions.length})]))`;
  const expected: string[] = JSON.parse(
    execFileSync(testPython(), ["-c", source + report], { encoding: "utf8" }),
  );
  const workspace = await workspaceOf({
    "values.py": source,
    "definitions.py": "import dagster as dg\ndefs = dg.Definitions()",
  });
  const { variables } = workspace.locations[0]!.module(`${root}/values.py`)!.scope;
  const found = expressions.map((each, index) => [each, stringOf(variables.get(`v${index}`))]);
  expect(Object.fromEntries(found)).toEqual(
    Object.fromEntries(expressions.map((each, index) => [each, expected[index]])),
  );
});
