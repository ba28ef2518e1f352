/**
 * Jinja, through MiniJinja. It runs in WebAssembly, sees only the data and functions that it is
 * given, and has a budget, so a template cannot run code, loop for ever or fill the memory.
 */
import { KeyOrders } from "./key-orders.ts";
import { Machine, type Environment } from "./machine.ts";
import { rewritten } from "./rewriting.ts";
import { tagsOf } from "./tags.ts";

export type Data = string | number | boolean | null | Data[] | Mapping;
export interface Mapping {
  [key: string]: Data | undefined;
}

export type Callable = (args: Data[], keywords: Mapping) => Given;
export type Given = Data | Callable | Given[] | Scope;
export interface Scope {
  [name: string]: Given | undefined;
}

export type Rendered = { value: Data } | { error: string };

/** A template that is one expression gives that expression's value, and any other gives text. */
export type RenderJinja = (template: string, scope: Scope) => Rendered;

/** Stands in a text for something that cannot be known. No one types this character. */
export const unread = "\uE000";

// Instructions in one template. A model that loops over a thousand columns takes a tenth of this.
const fuel = 200_000;

/** `wasm` is only asked for when the first template is rendered. */
export function jinjaRenderer(wasm: () => Uint8Array): RenderJinja {
  let machine: Machine | undefined;
  return (template, scope) => {
    machine ??= new Machine(wasm(), prepare);
    const tags = tagsOf(template);
    const [first] = tags;
    const isExpression =
      template.startsWith("{{") && !!first?.isClosed && /^\n?$/.test(template.slice(first.end));
    const text = rewritten(template, tags, isExpression);
    const outer = orders;
    orders = new KeyOrders(tags);
    try {
      const given = handedOver(scope, template);
      const value = machine.use((environment) =>
        isExpression
          ? dataOf(environment.evalExpr(text.replace(/^\{\{[-+]?|-?\}\}\n?$/g, ""), given))
          : environment.renderStr(text, given),
      );
      return { value };
    } catch (error) {
      return { error: error instanceof Error ? error.message : String(error) };
    } finally {
      orders = outer;
    }
  };
}

/** Those of the template that is being rendered. */
let orders = new KeyOrders([]);

export function isTemplate(text: string): boolean {
  return /\{[{%#]/.test(text);
}

export function isMapping(data: Data | undefined): data is Mapping {
  return typeof data === "object" && data !== null && !Array.isArray(data);
}

export function isUnread(data: Data | undefined): boolean {
  if (typeof data === "string") return data.includes(unread);
  return typeof data === "object" && data !== null && Object.values(data).some(isUnread);
}

function prepare(environment: Environment): void {
  environment.enablePyCompat();
  environment.fuel = fuel;
  // dbt's filters, which say how a rendered text is to be read.
  const asWritten = (value: unknown): unknown =>
    typeof value === "string" ? literalOf(value) : value;
  for (const name of ["as_bool", "as_number", "as_native"]) environment.addFilter(name, asWritten);
  environment.addFilter("as_text", String);
  // The filters that `rewritten` puts in.
  environment.addFilter("_text", (json: string) =>
    /^-?\d/.test(json) ? json : printed(parsed(json)),
  );
  environment.addFilter("_in_order", (value: unknown, areTexts: boolean) => {
    const items = value instanceof Map ? entriesOf(value).map(([key]) => key) : value;
    if (!Array.isArray(items)) return items ?? [];
    return items.map((item) => (areTexts ? printed(dataOf(item)) : dataOf(item)));
  });
  environment.addFilter("_view", (value: unknown, view: string) => {
    if (!(value instanceof Map) || value.has(view)) throw new TypeError(`It has no ${view}.`);
    return entriesOf(value).map((entry) =>
      dataOf(view === "items" ? entry : entry[view === "keys" ? 0 : 1]),
    );
  });
}

function entriesOf(mapping: Map<unknown, unknown>): [unknown, unknown][] {
  const entries = orders.entriesOf(mapping);
  if (!entries) throw new Error("The order of its keys is not known.");
  return entries;
}

function parsed(json: string): Data {
  const asMap = (_: string, value: Data): unknown =>
    isMapping(value) ? new Map(Object.entries(value)) : value;
  return dataOf(JSON.parse(json, asMap));
}

/** As Python's `str`, or within a container its `repr`. */
function printed(data: Data | undefined, isInside = false): string {
  if (typeof data === "string")
    return !isInside
      ? data
      : data.includes("'")
        ? JSON.stringify(data)
        : `'${JSON.stringify(data).slice(1, -1).replaceAll('\\"', '"')}'`;
  if (typeof data === "number") return String(data);
  if (typeof data === "boolean") return data ? "True" : "False";
  if (!data) return "None";
  if (Array.isArray(data)) return `[${data.map((item) => printed(item, true)).join(", ")}]`;
  const entries = Object.entries(data).map((entry) =>
    entry.map((part) => printed(part, true)).join(": "),
  );
  return `{${entries.join(", ")}}`;
}

/** The number or truth value that a text spells in Python, or else the text. */
export function literalOf(text: string): Data {
  if (text === "True" || text === "False") return text === "True";
  return /^-?(0|[1-9]\d{0,14})(\.\d*[1-9])?$/.test(text) ? Number(text) : text;
}

function handedOver(given: Given | undefined, template: string): unknown {
  if (typeof given === "function")
    return (...values: unknown[]) => {
      const args = values.map(dataOf);
      const keywords = areKeywords(args.at(-1), template) ? (args.pop() as Mapping) : {};
      return handedOver(given(args, keywords), template);
    };
  if (Array.isArray(given)) return given.map((item) => handedOver(item, template));
  if (typeof given !== "object" || given === null) return given;
  const entries = Object.entries(given).filter(([, item]) => item !== undefined);
  orders.note(entries.map(([name]) => name));
  return Object.fromEntries(entries.map(([name, item]) => [name, handedOver(item, template)]));
}

/** The engine passes keywords as one last mapping, which only the text tells from an argument. */
function areKeywords(last: Data | undefined, template: string): boolean {
  if (!isMapping(last)) return false;
  const written = new Set([...template.matchAll(/\b(\w+)\s*=(?!=)/g)].map(([, name]) => name));
  const names = Object.keys(last);
  return names.length > 0 && (template.includes("**") || names.every((name) => written.has(name)));
}

function dataOf(value: unknown): Data {
  if (Array.isArray(value)) return value.map(dataOf);
  if (value instanceof Map)
    return Object.fromEntries(
      (orders.entriesOf(value) ?? [...value]).map(([key, item]) => [String(key), dataOf(item)]),
    );
  if (typeof value === "bigint") return Number(value);
  if (value === undefined || value === null) return null;
  return ["string", "number", "boolean"].includes(typeof value) ? (value as Data) : unread;
}
