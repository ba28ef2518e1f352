/** Fills templates in from evaluated Python values, as Dagster does for a `defs.yaml`. */
import { addTo } from "../../../common/collections.ts";
import { attributeOf } from "../evaluator/attributes.ts";
import { callValue, newCall } from "../evaluator/calls.ts";
import { setEntry } from "../evaluator/containers.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { entryOf, itemsOf, namedEntries, unwrapped } from "../evaluator/read.ts";
import { isOpaque, isSequence, unknown, unknownFrom } from "../evaluator/values.ts";
import type { Dict, Str, Unknown, Value } from "../evaluator/values.ts";
import { fromData } from "../python/data.ts";
import { dictFrom } from "../python/models.ts";
import { textOf, type Place } from "../syntax/source.ts";
import { isMapping, isTemplate, literalOf } from "./engine.ts";
import type { Callable, Data, Given, Scope } from "./engine.ts";
import { freeNamesIn, tagsOf, type Tag } from "./tags.ts";

export interface TemplateScope {
  variables: ReadonlyMap<string, Value>;
  /** Set if there may be more variables than these. */
  gap?: Unknown;
  /** Hears of each mistake that is sure to be one. */
  report(mistake: TemplateMistake): void;
}

export type TemplateMistake =
  | { is: "unclosed-tag"; at: Place }
  /** Jinja prints nothing for it within a longer text. Any other use is refused. */
  | { is: "undefined-name"; at: Place; name: string; among: string[]; isRefused: boolean };

export function withVariables(scope: TemplateScope, more: Record<string, Value>): TemplateScope {
  return { ...scope, variables: new Map([...scope.variables, ...Object.entries(more)]) };
}

const records = new WeakSet<Dict>();

/** Marks a large dict with fixed keys, of which a template gets only the entries that it names. */
export function asRecord(dict: Dict): Dict {
  records.add(dict);
  return dict;
}

/** In a text, and in the items of lists and mappings at any depth. */
export function fillTemplates(run: Evaluator, value: Value, scope: TemplateScope): Value {
  return mapTemplates(run, value, (template) => fill(run, template, scope));
}

export function mapTemplates(run: Evaluator, value: Value, change: (text: Str) => Value): Value {
  run.spend();
  if (value.kind === "str") return isTemplate(value.value) ? change(value) : value;
  const before =
    value.kind === "dict" ? [...value.entries.values()].map((each) => each.value) : itemsOf(value);
  const items = before.map((item) => mapTemplates(run, item, change));
  // What has no template stays itself, so that what is made of it can be shared.
  if (items.every((item, index) => item === before[index])) return value;
  if (value.kind !== "dict") return run.list(items, value.at);
  const dict = run.dict(value.at);
  for (const [index, { key }] of [...value.entries.values()].entries())
    setEntry(run, dict, key, items[index] ?? key);
  return dict;
}

const choosing = /\b(if|or|and|default|d|defined|undefined)\b/;

function fill(run: Evaluator, template: Str, scope: TemplateScope): Value {
  const { at } = template;
  // `env` is both a function and an object, which nothing in the engine can be.
  const text = scope.variables.has("env")
    ? template.value
    : template.value.replace(/(?<![\w.])env\s*\(/g, "_env(");
  const tags = tagsOf(text);
  if (tags.some(({ isClosed }) => !isClosed)) {
    scope.report({ is: "unclosed-tag", at });
    return unknown("its template is not closed", at);
  }
  const chooses = tags.some(({ keyword, code }) => keyword !== undefined || choosing.test(code));
  const exchange = new Exchange(run, tags, at);
  const given: Scope = {};
  for (const name of freeNamesIn(tags)) {
    const variable = scope.variables.get(name);
    if (variable) given[name] = exchange.give(variable, name);
    else if (name === "env" || name === "_env") given[name] = exchange.environment(name, chooses);
    else if (scope.gap) return scope.gap;
    else if (!chooses) return undefinedName(scope, template, name);
  }
  const rendered = run.program.surroundings.tools.renderJinja(text, given);
  if ("error" in rendered)
    return exchange.doubt ?? unknown("only Dagster can fill this template in", at);
  return exchange.result(rendered.value, chooses);
}

function undefinedName(scope: TemplateScope, { value, at }: Str, name: string): Unknown {
  const offset = textOf(at).search(new RegExp(`(?<=\\{\\{[^]*)(?<![\\w.])${name}\\b`));
  const start = at.start + offset;
  const isPrinted = new RegExp(`\\{\\{-?\\s*${name}\\s*-?\\}\\}`).exec(value);
  scope.report({
    is: "undefined-name",
    at: offset < 0 ? at : { ...at, start, end: start + name.length },
    name,
    among: ["env", ...scope.variables.keys()],
    isRefused: isPrinted ? isPrinted[0] === value : new RegExp(`\\b${name}\\s*[.([]`).test(value),
  });
  return unknown(`the template variable ${name} is not defined`, at);
}

// Stands in a mapping for the Python value that it was made from.
const handle = "__python_value__";

// Attributes and items in a row. It ends values that hold themselves.
const maxDepth = 12;

/** Takes values to one template and back. */
class Exchange {
  /** The first value that was handed over and is not known. */
  doubt: Unknown | undefined;
  readonly #run: Evaluator;
  readonly #at: Place;
  readonly #text: string;
  readonly #called: Set<string | undefined>;
  /** The attributes that the template reads of each name, and of `)` and `]`. */
  readonly #attributes = new Map<string, string[]>();
  readonly #values: Value[] = [];

  constructor(run: Evaluator, tags: Tag[], at: Place) {
    this.#run = run;
    this.#at = at;
    this.#text = tags.map(({ text }) => text).join(" ");
    const code = tags.map((tag) => tag.code).join(" ");
    this.#called = new Set([...code.matchAll(/\b(\w+)\s*\(/g)].map(([, name]) => name));
    for (const [, owner = "", name = ""] of code.matchAll(/(\b\w+|[)\]])(?=\.([A-Za-z_]\w*))/g))
      addTo(this.#attributes, owner, name);
  }

  /** `name` is what the template calls it. */
  give(written: Value, name: string, depth = 0): Given {
    const run = this.#run;
    const value = depth > maxDepth ? unknownFrom(undefined, this.#at) : unwrapped(written);
    run.spend();
    if (value.kind === "none") return null;
    if (value.kind === "path") return value.path;
    if (value.kind === "str" || value.kind === "bool") return value.value;
    if (value.kind === "int" || value.kind === "float") return value.value;
    if (isSequence(value) || value.kind === "dict") this.doubt ??= value.gap;
    if (isSequence(value)) return value.items.map((item) => this.give(item, "]", depth + 1));
    if (value.kind === "dict" && !records.has(value)) {
      const entries = namedEntries(value);
      return Object.fromEntries(
        entries.map((each) => [each.name, this.give(each.value, each.name, depth + 1)]),
      );
    }
    if (this.#called.has(name)) return this.#calling(value);
    if (isOpaque(value)) this.doubt ??= unknownFrom(value, this.#at);
    const names = value.kind === "dict" ? this.#text.match(/\w+/g) : this.#attributes.get(name);
    const members = [...new Set(names)].flatMap((each) => {
      const member =
        value.kind === "dict" ? entryOf(value, each) : attributeOf(run, value, each, this.#at);
      return member ? [[each, this.give(member, each, depth + 1)] as const] : [];
    });
    return { ...Object.fromEntries(members), [handle]: this.#values.push(value) - 1 };
  }

  /** A variable that is unset here may be set where Dagster runs, unless the template allows for that. */
  environment(form: "env" | "_env", allowsUnset: boolean): Given {
    const read = (name: string, fallback: Data | undefined): Data => {
      const value = this.#run.program.environment.get(name) ?? fallback;
      if (value === undefined) this.doubt ??= unknown(`the variable ${name} is not set`, this.#at);
      return value ?? null;
    };
    if (form === "_env")
      return ([name, fallback], keywords) =>
        read(
          typeof name === "string" ? name : "",
          fallback === undefined ? keywords.default : fallback,
        );
    const names = this.#attributes.get("env") ?? [];
    return Object.fromEntries(
      names.map((name) => [name, read(name, allowsUnset ? null : undefined)]),
    );
  }

  result(data: Data, chooses: boolean): Value {
    const isPassedOn = isMapping(data) && handle in data && !chooses;
    if (this.doubt && !isPassedOn) return this.doubt;
    if (typeof data !== "string") return this.#take(data);
    // Dagster reads some texts as Python values.
    if (data.includes(handle) || /^[[{("']|^None$/.test(data))
      return unknown("only Dagster can fill this template in", this.#at);
    return this.#take(literalOf(data));
  }

  #calling(callee: Value): Callable {
    return (positional, keywords) => {
      const at = this.#at;
      const args = [
        ...positional.map((each) => ({ value: this.#take(each), at })),
        ...Object.entries(keywords).map(([name, each]) => ({ name, value: this.#take(each), at })),
      ];
      return this.give(callValue(this.#run, newCall(this.#run, callee, args, at)), ")");
    };
  }

  #take(data: Data | undefined): Value {
    const [run, at] = [this.#run, this.#at];
    if (Array.isArray(data))
      return run.list(
        data.map((item) => this.#take(item)),
        at,
      );
    if (!isMapping(data)) return fromData(run, data, at);
    const entries = Object.entries(data);
    return (
      this.#values[Number(data[handle])] ??
      dictFrom(
        run,
        entries.map(([name, item]) => [name, this.#take(item)]),
        at,
      )
    );
  }
}
