/** Truth, equality and order. Each answer is missing where it cannot be known. */
import { invokeMethod } from "./calls.ts";
import type { Evaluator } from "./evaluator.ts";
import { allKnown, memberOf, numberOf, stringOf, unwrapped } from "./read.ts";
import { isOpaque, isSequence, type Instance, type Value } from "./values.ts";

export function truthOf(value: Value): boolean | undefined {
  switch (value.kind) {
    case "none":
      return false;
    case "bool":
    case "int":
    case "float":
    case "str":
      return Boolean(value.value);
    case "list":
    case "tuple":
    case "set":
      return value.items.length > 0 || (value.gap ? undefined : false);
    case "dict":
      return value.entries.size > 0 || (value.gap ? undefined : false);
    case "instance":
      return (memberOf(value.class, "__bool__") ?? memberOf(value.class, "__len__"))
        ? undefined
        : true;
    default:
      return isObject(value) || (isOpaque(value) ? undefined : true);
  }
}

/** Whether it is opaque, yet surely an object and not `None`: a library's class, or its instance. */
function isObject(value: Value): boolean {
  const name = value.kind === "call" || value.kind === "external" ? value.name : "";
  if (
    /^dagster\.(AutomationCondition|AutoMaterializePolicy|BackfillPolicy|FreshnessPolicy)\./.test(
      name,
    )
  )
    return true;
  return name.startsWith("dagster")
    ? /\.[A-Z]\w*$/.test(name)
    : value.kind === "call" && /^datetime\.(date|datetime)$/.test(name);
}

const identities = new WeakMap<Value, string>();
let identityCount = 0;

/** A string that is the same for equal dict keys. */
export function hashOf(run: Evaluator, key: Value): string | undefined {
  const value = unwrapped(key);
  switch (value.kind) {
    case "str":
      return `s${value.value}`;
    case "none":
      return "none";
    case "bool":
    case "int":
    case "float":
      return `n${Number(value.value)}`;
    case "external":
      return `x${value.name}`;
    case "module":
      return `m${value.file ?? value.name}`;
    case "tuple": {
      run.spend(value.items.length);
      const hashes = value.items.map((item) => hashOf(run, item));
      return allKnown(hashes) && !value.gap
        ? `t${hashes.map((hash) => `${hash.length}:${hash}`).join("")}`
        : undefined;
    }
    default: {
      if (isOpaque(value)) return undefined;
      const fields = isRecord(value)
        ? run.sequence("tuple", [value.class, ...value.attributes.values()], value.at)
        : undefined;
      const byFields = fields && hashOf(run, fields);
      if (byFields !== undefined) return byFields;
      const own = run.behaviourOf(value)?.identity?.(value);
      if (own !== undefined) return `${value.kind}:${own}`;
      if (!identities.has(value)) identities.set(value, `#${identityCount++}`);
      return identities.get(value);
    }
  }
}

export function areEqual(run: Evaluator, a: Value, b: Value): boolean | undefined {
  run.spend();
  if (a.kind === "external" && b.kind === "external" && a.name === b.name) return true;
  if (isOpaque(a) || isOpaque(b)) {
    return (a.kind === "none" && isObject(b)) || (b.kind === "none" && isObject(a))
      ? false
      : undefined;
  }
  if (a === b) return true;
  if (isSequence(a) && isSequence(b) && a.kind === b.kind) {
    if (a.gap ?? b.gap) return undefined;
    if (a.items.length !== b.items.length) return false;
    return every(
      a.items.map((item, index) =>
        a.kind === "set" ? contains(run, b, item) : areEqual(run, item, b.items[index] ?? item),
      ),
    );
  }
  if (a.kind === "dict" && b.kind === "dict") {
    if (a.gap ?? b.gap) return undefined;
    const matches = [...a.entries].map(([hash, { value }]) => {
      const other = b.entries.get(hash);
      return other ? areEqual(run, value, other.value) : false;
    });
    return a.entries.size === b.entries.size && every(matches);
  }
  if (
    a.kind !== "instance" ||
    b.kind !== "instance" ||
    a.class !== b.class ||
    a.class.form === "enum"
  )
    return hashOf(run, a) === hashOf(run, b);
  if (!isRecord(a)) return undefined;
  return every(
    [...a.attributes].map(([name, field]) => areEqual(run, field, b.attributes.get(name) ?? field)),
  );
}

/** Whether it is a dataclass, a named tuple or a model, and equals another by its fields. */
function isRecord(value: Value): value is Instance & { class: { form: string } } {
  if (value.kind !== "instance") return false;
  const { form } = value.class;
  return form !== undefined && form !== "enum" && !memberOf(value.class, "__eq__");
}

export function contains(run: Evaluator, container: Value, item: Value): boolean | undefined {
  const [whole, part] = [stringOf(container), stringOf(item)];
  if (whole !== undefined) return part === undefined ? undefined : whole.includes(part);
  if (container.kind === "dict") {
    const hash = hashOf(run, item);
    if (hash !== undefined && container.entries.has(hash)) return true;
    return hash === undefined || container.gap ? undefined : false;
  }
  if (container.kind === "object")
    return truthOf(invokeMethod(run, container, "__contains__", [item], item.at));
  if (!isSequence(container)) return undefined;
  const { items, gap } = container;
  const hash = comparesByContent(item) || isOpaque(item) ? undefined : hashOf(run, item);
  if (hash === undefined) {
    const results = items.map((each) => areEqual(run, each, item));
    return results.includes(true) || (gap || !allKnown(results) ? undefined : false);
  }
  const { hashes } = indexOf(run, items);
  return hashes.has(hash) || (gap || hashes.has(undefined) ? undefined : false);
}

function comparesByContent(value: Value): boolean {
  return (
    ["list", "set", "dict"].includes(value.kind) ||
    (value.kind === "instance" && value.class.form !== "enum")
  );
}

interface Index {
  hashes: Set<string | undefined>;
  count: number;
}

const indexes = new WeakMap<Value[], Index>();

/** An array of items only ever grows, so its index needs only what is new since the last time. */
function indexOf(run: Evaluator, items: Value[]): Index {
  const index = indexes.get(items) ?? { hashes: new Set(), count: 0 };
  indexes.set(items, index);
  for (const item of items.slice(index.count))
    index.hashes.add(item.kind === "external" ? undefined : hashOf(run, item));
  index.count = items.length;
  return index;
}

/** Negative, zero or positive. */
export function orderOf(run: Evaluator, a: Value, b: Value): number | undefined {
  run.spend();
  if (isSequence(a) && isSequence(b) && a.kind !== "set") {
    for (const [index, item] of a.items.entries()) {
      const other = b.items[index];
      const order = other ? orderOf(run, item, other) : 1;
      if (order !== 0) return order;
    }
    return a.items.length - b.items.length;
  }
  const [x, y] = [a, b].map(
    (each) => numberOf(each) ?? stringOf(each) ?? run.behaviourOf(each)?.identity?.(each),
  );
  if (x === undefined || y === undefined || typeof x !== typeof y) return undefined;
  return x < y ? -1 : Number(x > y);
}

export function compare(run: Evaluator, operator: string, a: Value, b: Value): boolean | undefined {
  switch (operator) {
    case "==":
      return areEqual(run, a, b);
    case "is":
      return isSequence(a) || a.kind === "dict"
        ? isOpaque(b)
          ? undefined
          : a === b
        : areEqual(run, a, b);
    case "in":
      return contains(run, b, a);
    case "!=":
    case "is not":
    case "not in": {
      const holds = compare(run, { "!=": "==", "is not": "is", "not in": "in" }[operator], a, b);
      return holds === undefined ? undefined : !holds;
    }
    default: {
      const order = orderOf(run, a, b);
      if (order === undefined) return undefined;
      return order === 0 ? operator.endsWith("=") : operator.startsWith(order < 0 ? "<" : ">");
    }
  }
}

function every(results: (boolean | undefined)[]): boolean | undefined {
  return results.includes(false) ? false : allKnown(results) || undefined;
}
