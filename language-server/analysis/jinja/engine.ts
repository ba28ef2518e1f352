/**
 * Jinja, through MiniJinja. It runs in WebAssembly, sees only the data and functions that it is
 * given, and has a budget, so a template can neither run code nor loop for ever.
 */
import { Environment, initSync } from "minijinja-js/dist/web/minijinja_js.js";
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
  // A function that a template calls may render another, and an environment does one at a time.
  const idle: Environment[] = [];
  let isLoaded = false;
  return (template, scope) => {
    if (!isLoaded) initSync({ module: wasm() });
    isLoaded = true;
    const environment = idle.pop() ?? newEnvironment();
    const expression = soleExpression(template);
    const given = handedOver(scope, template);
    let isSound = true;
    try {
      return {
        value:
          expression === undefined
            ? environment.renderStr(template, given)
            : dataOf(environment.evalExpr(expression, given)),
      };
    } catch (error) {
      // After a trap, as when memory runs out, the environment stays in use for good.
      isSound = !(error instanceof WebAssembly.RuntimeError);
      return { error: error instanceof Error ? error.message : String(error) };
    } finally {
      if (isSound) idle.push(environment);
    }
  };
}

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

function newEnvironment(): Environment {
  const environment = new Environment();
  environment.enablePyCompat();
  environment.fuel = fuel;
  // dbt's filters, which say how a rendered text is to be read.
  const asWritten = (value: unknown): unknown =>
    typeof value === "string" ? literalOf(value) : value;
  for (const name of ["as_bool", "as_number", "as_native"]) environment.addFilter(name, asWritten);
  environment.addFilter("as_text", String);
  return environment;
}

/** The number or truth value that a text spells in Python, or else the text. */
export function literalOf(text: string): Data {
  if (text === "True" || text === "False") return text === "True";
  return /^-?(0|[1-9]\d{0,14})(\.\d*[1-9])?$/.test(text) ? Number(text) : text;
}

function soleExpression(template: string): string | undefined {
  if (!template.startsWith("{{")) return undefined;
  const [first] = tagsOf(template);
  const isAll = first?.isClosed && /^\n?$/.test(template.slice(first.end));
  return isAll ? first.text.replace(/^\{\{[-+]?|-?\}\}$/g, "") : undefined;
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
    return Object.fromEntries([...value].map(([key, item]) => [String(key), dataOf(item)]));
  if (typeof value === "bigint") return Number(value);
  if (value === undefined || value === null) return null;
  return ["string", "number", "boolean"].includes(typeof value) ? (value as Data) : unread;
}
