/** Brings a file's imports from Dagster into line with its rewritten code, and lists what is left. */
import type { ImportedName, StatementOf } from "../analysis/syntax/tree.ts";
import { asHeading, commentsIn, exploded, indentAt, lineEnd, lineWidth } from "./layout.ts";
import { exported, removed } from "./names.ts";
import { isDagsterModule, isFromDagster, type PythonFile } from "./python-file.ts";

type From = StatementOf<"from"> & { names: ImportedName[] };

export function migrateImports(file: PythonFile): void {
  const { draft } = file;
  const stillUsed = listRemovedNames(file);
  listOtherModules(file);
  const statements = file.imports.filter(
    (each): each is From => isFromDagster(each) && each.names !== "*",
  );
  const isGone = ({ name }: ImportedName): boolean =>
    removed.has(name.id) && !stillUsed.has(name.id);
  const moves = ({ module }: From, { name }: ImportedName): boolean =>
    module !== "dagster" && exported.has(name.id);

  // A rewrite that was given up may have asked for a name.
  const written = new Set(draft.edits.flatMap(({ text }) => text.match(/\w+/g) ?? []));
  const wanted = [...file.wanted].filter(([, local]) => written.has(local));
  const added = [
    ...wanted.map(([name, local]) => (name === local ? name : `${name} as ${local}`)),
    ...statements.flatMap((each) => each.names.filter((name) => moves(each, name)).map(textOf)),
  ];
  const topLevel = statements.filter((each) => !file.parentOf(each));
  const first = topLevel.find(({ module }) => module === "dagster") ?? topLevel[0];
  const hosts = first ? [first] : statements;

  for (const statement of statements) {
    const kept = statement.names.filter((name) => !isGone(name) && !moves(statement, name));
    const extra = hosts.includes(statement) ? added : [];
    if (kept.length < statement.names.length || extra.length > 0)
      rewrite(file, statement, kept, extra);
  }
  const star = file.imports.find(isFromDagster);
  const aliased = added.filter((name) => name.includes(" "));
  if (star && statements.length === 0 && aliased.length > 0) {
    draft.insert(
      star.start,
      `from dagster import ${aliased.join(", ")}\n${indentAt(draft.text, star.start)}`,
    );
  }
}

/** Returns the removed names that the file still uses. */
function listRemovedNames(file: PythonFile): Set<string> {
  const { draft } = file;
  const used = new Set<string>();
  for (const node of file.nodes) {
    const name = file.dagsterName(node) ?? "";
    const advice = removed.get(name);
    if (!advice || !survives(file, node, name)) continue;
    used.add(name);
    if (!draft.isSpared(node)) draft.list(node, `\`${name}\` is gone. ${advice}`);
  }
  return used;
}

/** A use inside an edit is gone, unless the edit only moved it. */
function survives(
  { draft }: PythonFile,
  use: { start: number; end: number },
  name: string,
): boolean {
  if (!draft.isEdited(use)) return true;
  const local = draft.original(use).split(".").at(-1) ?? name;
  const called = new RegExp(`\\b${local}(\\.\\w+)?\\(`);
  return draft.edits.some(({ text }) => called.test(text));
}

function listOtherModules(file: PythonFile): void {
  const { draft } = file;
  const inner = "Dagster's inner modules have moved. Import this from `dagster`, if it is there.";
  for (const node of file.nodes) {
    if ((node.kind !== "import" && node.kind !== "from") || node.names === "*") continue;
    for (const { name } of node.names) {
      const module = node.kind === "from" ? ".".repeat(node.level) + node.module : name.id;
      const isKnown = removed.has(name.id) || exported.has(name.id);
      if (isDagsterModule(module) && /^dagster\.(?!_)/.test(module) && !isKnown)
        draft.list(name, inner);
      if (
        /^dagster(mill|_\w+)\b/.test(module) &&
        /solid|pipeline|intermediate_storage/.test(name.id)
      ) {
        draft.list(name, `\`${name.id}\` is gone. See what ${module} has for ops and jobs.`);
      }
    }
  }
}

function rewrite(file: PythonFile, statement: From, kept: ImportedName[], added: string[]): void {
  const { draft } = file;
  const indent = indentAt(draft.text, statement.start);
  const original = draft.original(statement);
  const wasSorted =
    statement.names.map(textOf).join() === sorted(statement.names.map(textOf)).join();
  const line = (module: string, names: string[]): string[] => {
    if (names.length === 0) return [];
    const ordered = wasSorted ? sorted([...new Set(names)]) : [...new Set(names)];
    const oneLine = `from ${module} import ${ordered.join(", ")}`;
    const fits =
      !original.includes("\n") && (indent + oneLine).length <= Math.max(lineWidth, original.length);
    return [fits ? oneLine : exploded(`from ${module} import (`, ordered, ")", indent)];
  };
  const own = kept.map(textOf);
  const lines =
    statement.module === "dagster"
      ? line("dagster", [...own, ...added])
      : [...line("dagster", added), ...line(statement.module, own)];

  const heading = asHeading(commentsIn(original), indent);
  const end = lineEnd(draft.text, statement.end);
  if (lines.length > 0 || indent || heading || end > statement.end) {
    draft.replace(statement, heading + (lines.join(`\n${indent}`) || "pass"));
  } else {
    const next = draft.text.indexOf("\n", end) + 1 || end;
    draft.replace({ start: statement.start, end: next }, "");
  }
}

function textOf({ name, alias }: ImportedName): string {
  return alias ? `${name.id} as ${alias.id}` : name.id;
}

/** As isort does: constants, then classes, then functions. */
function sorted(names: string[]): string[] {
  const rank = (name: string): number =>
    /^[A-Z_]{2,}$/.test(name) ? 0 : /^[A-Z]/.test(name) ? 1 : 2;
  return names.toSorted((a, b) => rank(a) - rank(b) || (a < b ? -1 : 1));
}
