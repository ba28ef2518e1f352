/** What a rule reports. */
import type { Span } from "../../../common/model/span.ts";
import { spanOf, type Place } from "../../analysis/syntax/source.ts";
import type { RuleName, Severity } from "./registry.ts";

export interface Finding {
  rule: RuleName;
  span: Span;
  /** What is wrong, and what would be right. */
  message: string;
  fix?: Fix;
  /** The other members of a duplicate or a cycle. */
  related?: { span: Span; message: string }[];
  /** The last release of Dagster that is known to accept it, as its major and minor number. */
  acceptedUpTo?: [number, number];
}

/** A finding that the project has not silenced, at the severity that it chose. */
export interface Diagnostic extends Finding {
  severity: Severity;
}

export interface Fix {
  title: string;
  edits: Edit[];
}

export interface Edit {
  span: Span;
  text: string;
}

export function finding(rule: RuleName, at: Place, message: string, fix?: Fix): Finding {
  return { rule, span: spanOf(at), message, fix };
}

// The editor lists these under the message, so a few are enough.
const maxRelated = 10;

/** Marks every member of a duplicate or a cycle, each with the way to the others. */
export function findingsAtEach(
  rule: RuleName,
  places: Place[],
  message: string,
  note: string,
): Finding[] {
  const spans = places.map(spanOf);
  const links = spans.slice(0, maxRelated).map((span) => ({ span, message: note }));
  return spans.map((span) => ({
    rule,
    span,
    message,
    related: links.filter((link) => link.span !== span),
  }));
}

export function didYouMean(name: string | undefined): string {
  return name === undefined ? "" : ` Did you mean \`${name}\`?`;
}
