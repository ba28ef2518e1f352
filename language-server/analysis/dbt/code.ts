/** What the code of a model, snapshot or test says of it: what it reads, and its config. */
import { groupBy, uniqueBy } from "../../../common/collections.ts";
import { isTemplate, isUnread, unread, type Mapping } from "../jinja/engine.ts";
import { namesIn, tagsOf, type Tag } from "../jinja/tags.ts";
import { textOf, type Place } from "../syntax/source.ts";
import { mappingIn, textIn } from "./data.ts";
import { dbtCalls } from "./macros.ts";
import type { Reference } from "./nodes.ts";
import { Rendering, type DbtCall, type Setting } from "./rendering.ts";
import { unreadConfig } from "./unrendered.ts";

export interface CodeReading {
  references: Reference[];
  configs: Mapping[];
  /** Why there may be more references than these. */
  gap?: string;
}

export interface Owner {
  name: string;
  package: string;
}

/** `text` is given if it is not what stands at the place. */
export function readSql(setting: Setting, owner: Owner, at: Place, text = textOf(at)): CodeReading {
  if (!isTemplate(text)) return { references: [], configs: [] };
  let rendering = new Rendering(setting, owner.name);
  const { isDoubtful, failed } = rendering.render(text, owner.package);
  if (isDoubtful) {
    const tags = tagsThatMatter(setting, owner, text);
    if (failed || tags.some(({ isConditional, usesLocals }) => isConditional || usesLocals))
      rendering = renderCertainTags(setting, owner, text, tags);
  }
  return readingOf(rendering, writtenReferences(at));
}

interface MatteringTag {
  tag: Tag;
  isConditional: boolean;
  usesLocals: boolean;
  /** The tags, itself or in its macros, that call `ref`, `source` or `config`. */
  reached: Tag[];
}

const opensBlock = /^(if|for|macro|call)$/;

function tagsThatMatter({ macros }: Setting, owner: Owner, text: string): MatteringTag[] {
  const locals = new Set(localsOf(text));
  let depth = 0;
  return tagsOf(text).flatMap((tag) => {
    const { keyword = "", code } = tag;
    const isConditional = depth > 0 || /\bif\b/.test(code.replace(/^\W*if\b/, ""));
    if (opensBlock.test(keyword)) depth++;
    else if (keyword.startsWith("end") && opensBlock.test(keyword.slice(3))) depth--;
    const names = namesIn(tag);
    const reached = names.flatMap(({ name, member, isCalled }) => {
      const macro = isCalled ? macros.find(owner.package, name, member) : undefined;
      if (macro) return macros.dbtTagsOf(macro);
      return isCalled && !member && dbtCalls.has(name) ? tag : [];
    });
    const usesLocals = names.some(({ name }) => locals.has(name));
    return reached.length > 0 ? { tag, isConditional, usesLocals, reached } : [];
  });
}

const localsOf = (text: string): string[] =>
  [...text.matchAll(/\{%[-+]?\s*set\s+(\w+)/g)].map(([, name = ""]) => name);

/** When the whole cannot be trusted, the tags that are sure to run are rendered one by one. */
function renderCertainTags(
  setting: Setting,
  owner: Owner,
  text: string,
  tags: MatteringTag[],
): Rendering {
  const rendering = new Rendering(setting, owner.name);
  const locals = Object.fromEntries(localsOf(text).map((name) => [name, unread]));
  for (const { tag, isConditional, reached } of tags) {
    const closer = opensBlock.test(tag.keyword ?? "") ? `{% end${tag.keyword} %}` : "";
    if (isConditional || rendering.render(tag.text + closer, owner.package, locals).failed)
      rendering.passOver(reached, "only dbt can tell which of its `ref` calls are made");
  }
  return rendering;
}

export function readingOf(
  { calls, gap }: Pick<Rendering, "calls" | "gap">,
  spelledOut: Reference[],
): CodeReading {
  const written = groupBy(spelledOut, identityOf);
  const found = calls.filter(({ name }) => name !== "config").map(referenceOf);
  const references = uniqueBy(
    found.filter((each) => each !== undefined),
    (each) => `${identityOf(each)} ${each.version}`,
  );
  return {
    references: references.map((each) => ({
      ...each,
      places: written.get(identityOf(each))?.flatMap(({ places }) => places) ?? [],
    })),
    configs: calls
      .filter(({ name }) => name === "config")
      .map(({ args: [all], keywords }) => ({
        ...(typeof all === "string" ? unreadConfig() : mappingIn(all)),
        ...keywords,
      })),
    gap: found.includes(undefined) ? "the name in one of its `ref` calls is computed" : gap,
  };
}

export function referenceOf({ name: kind, args, keywords }: DbtCall): Reference | undefined {
  const [name, owner] = args.map(textIn).reverse();
  const version = textIn(keywords.version ?? keywords.v);
  if (!name || isUnread(args) || isUnread(keywords) || (args.length > 1 && !owner))
    return undefined;
  return { kind: kind === "ref" ? "ref" : "source", name, owner, version, places: [] };
}

const identityOf = ({ kind, owner, name }: Reference): string => `${kind} ${owner} ${name}`;

const literalCall = /\b(ref|source)\s*\(\s*(?:["']([\w.-]*)["']\s*,\s*)?["']([^"'\n]*)["']/dg;

/** Where names are spelled out in such calls, whether or not those are made. */
function writtenReferences(at: Place): Reference[] {
  return [...textOf(at).matchAll(literalCall)].map((match) => {
    const [start = 0, end = 0] = match.indices?.[3] ?? [];
    return {
      kind: match[1] === "ref" ? "ref" : "source",
      owner: match[2],
      name: match[3] ?? "",
      places: [{ source: at.source, start: at.start + start, end: at.start + end }],
    };
  });
}
