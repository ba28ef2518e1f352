/** `# daglens: ignore[rule, …]` silences rules on its line, and `# daglens: ignore` all of them. */
import type { Finding, Fix } from "./core/finding.ts";
import { insertion, type Sources } from "./core/sources.ts";

const ignoreComment = /#\s*daglens:\s*ignore(?:\[([^\]]*)\]|(?![\w[-]))/;

export function isSilenced(sources: Sources, { rule, span }: Finding): boolean {
  const comment = ignoreComment.exec(sources.line(span.file, span.start.line));
  if (!comment) return false;
  return comment[1]?.split(",").some((name) => name.trim() === rule) ?? true;
}

export function silencingFix(sources: Sources, { rule, span }: Finding): Fix {
  const { line } = span.start;
  const text = sources.line(span.file, line);
  const comment = ignoreComment.exec(text);
  const words = `daglens: ignore[${rule}]`;
  // To a model, a Jinja comment is safe in every dialect of SQL.
  const added = span.file.endsWith(".sql") ? `  {# ${words} #}` : `  # ${words}`;
  const edit = comment
    ? insertion(span.file, { line, character: comment.index + comment[0].length - 1 }, `, ${rule}`)
    : insertion(span.file, { line, character: text.length }, added);
  return { title: `Ignore ${rule} on this line`, edits: [edit] };
}
