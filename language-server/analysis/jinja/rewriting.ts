/**
 * MiniJinja prints `true` and `none`, and goes through a mapping in the order of its keys. It has no
 * setting for either, so a template gets filters at each place where that would show. engine.ts has them.
 */
import type { Tag } from "./tags.ts";

// Only as JSON does `1.0` get to JavaScript as it is.
const asText = "|default('')|tojson|_text";
const inOrder = "|_in_order";

type Edit = [start: number, end: number, text: string];

/** With `keepsValue`, a tag that would print its value is left to give it. */
export function rewritten(template: string, tags: Tag[], keepsValue: boolean): string {
  let [result, done] = ["", 0];
  const macro = /^\W+macro\s+(\w+)/.exec(template)?.[1];
  for (const tag of tags.filter(({ isClosed }) => isClosed)) {
    const edits = editsOf(tag, keepsValue || printsText(tag, macro)).sort(
      (a, b) => a[0] - b[0] || a[1] - b[1],
    );
    for (const [start, end, text] of edits) {
      result += template.slice(done, tag.start + start) + text;
      done = Math.max(done, tag.start + end);
    }
  }
  return result + template.slice(done);
}

/** Most tags of a dbt project are such calls, and a filter would cost them more than the call does. */
function printsText({ code }: Tag, macro: string | undefined): boolean {
  const [opening, name = ""] = /^\{\{[-+]?\s*(\w+)(?=\()/.exec(code) ?? [];
  if (!opening || !(name === macro || /^(ref|source|config)$/.test(name))) return false;
  return /^\s*-?\}\}$/.test(code.slice(endOfBrackets(code, opening.length)));
}

/** Of several at one place, the inner ones come first. */
function editsOf({ code, keyword }: Tag, keepsValue: boolean): Edit[] {
  const [from, to] = [/^..[-+]/.test(code) ? 3 : 2, code.length - (/[-+]..$/.test(code) ? 3 : 2)];
  const edits: Edit[] = [];
  if (keepsValue && !/[~|.]|[^\S \t\r\n]/.test(code) && !keyword) return edits;
  const insert = (at: number, text: string): number => edits.push([at, at, text]);

  // Jinja takes any space for one, such as the non-breaking ones of a pasted text.
  for (const { index } of code.matchAll(/[^\S \t\r\n]/g)) edits.push([index, index + 1, " "]);
  // Arithmetic binds tighter than `~`, and looser than a filter.
  for (const { index } of /[*/%]/.test(code.slice(from, to)) ? [] : code.matchAll(/~/g)) {
    if (!code.slice(0, index).trimEnd().endsWith('"')) insert(index, asText);
    const end = endOfOperand(code, index + 1);
    if (code[end - 1] !== '"') insert(end, asText);
  }
  for (const { index } of code.matchAll(/\|\s*(string|as_text|trim|replace)\b/g))
    insert(index, asText);
  const walking = /\|\s*(list|first|last|join|map|select|reject|reverse|unique|batch|slice)\b/g;
  for (const { index, 1: name } of code.matchAll(walking))
    insert(index, name === "join" ? `${inOrder}(true)` : inOrder);
  for (const { 0: whole, 1: method, index } of code.matchAll(
    /\.(items|keys|values)\(\s*\)|\|\s*items\b(\(\s*\))?/g,
  ))
    edits.push([index, index + whole.length, `|_view('${method ?? "items"}')`]);

  const loop = keyword === "for" ? /\sin\b\s*/.exec(code) : undefined;
  const start = loop ? loop.index + loop[0].length : 0;
  if (loop && !/^(range\(|\[)/.test(code.slice(start))) {
    insert(start, " (");
    insert(endOfIterable(code, start, to), `)${inOrder} `);
  }
  if (keyword === undefined && !keepsValue) {
    edits.unshift([from, from, " ("]);
    insert(to, `)${asText} `);
  }
  return edits;
}

/** A value, with the attributes, calls and filters that follow it. */
function endOfOperand(code: string, start: number): number {
  const [first, further] = [/\s*-?\s*(" *"|\w+|(?=[([{]))/y, /\s*([.|]\s*\w+|(?=[([]))/y];
  let end = start;
  for (let part = first; ; part = further) {
    part.lastIndex = end;
    const match = part.exec(code);
    if (!match) return end;
    end = match[1] ? part.lastIndex : endOfBrackets(code, part.lastIndex);
  }
}

function endOfIterable(code: string, start: number, limit: number): number {
  const token = /[([{]|\b(if|recursive)\b/g;
  token.lastIndex = start;
  for (let match = token.exec(code); match; match = token.exec(code)) {
    if (match[1]) return match.index;
    token.lastIndex = endOfBrackets(code, match.index);
  }
  return limit;
}

function endOfBrackets(code: string, start: number): number {
  let [depth, at] = [0, start];
  do {
    const letter = code.charAt(at++);
    depth += "([{".includes(letter) ? 1 : ")]}".includes(letter) ? -1 : 0;
  } while (depth > 0 && at < code.length);
  return at;
}
