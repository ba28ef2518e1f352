/** The three ways in which `daglens check` prints: for people, for programs and for GitHub. */
import path from "node:path";
import {
  severities,
  type Diagnostic,
  type FolderCheck,
  type Severity,
} from "../../app/source/check.ts";
import { counted } from "../../common/model/counted.ts";
import { colors } from "../terminal/colors.ts";

export interface Report extends Pick<FolderCheck, "diagnostics" | "lineOf"> {
  /** Files are named relative to this folder. */
  base: string;
  /** Some file did not parse. */
  isPartial?: boolean;
}

const paints: Record<Severity, (text: string) => string> = {
  error: colors.red,
  warning: colors.yellow,
  info: colors.blue,
};

export function asText(report: Report): string {
  const excerpts = report.diagnostics.map((diagnostic) => excerpt(report, diagnostic));
  return [...excerpts, summaryOf(report)].join("\n\n");
}

function excerpt({ base, lineOf }: Report, diagnostic: Diagnostic): string {
  const { file, line, column, severity, rule, message } = diagnosticAsJson(base, diagnostic);
  const { start, end } = diagnostic.span;
  const paint = paints[severity];
  const source = printable(lineOf(diagnostic.span.file, start.line));
  const width = (end.line === start.line ? end.character : source.length) - start.character;
  const gutter = (label: string): string =>
    colors.dim(`${label.padStart(`${line}`.length + 2)} | `);
  return [
    `${colors.bold(`${file}:${line}:${column}`)}: ${paint(`${severity}[${rule}]`)}: ${printable(message)}`,
    gutter(String(line)) + source,
    gutter("") + " ".repeat(start.character) + paint("^".repeat(Math.max(1, width))),
  ].join("\n");
}

/** A tab would shift the carets, and other control characters would be obeyed by the terminal. */
function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}

export function summaryOf({ diagnostics, isPartial }: Omit<Report, "base">): string {
  const counts = severities.flatMap((severity) => {
    const { length } = diagnostics.filter((diagnostic) => diagnostic.severity === severity);
    const noun = severity === "info" ? "note" : severity;
    return length === 0 ? [] : counted(length, noun);
  });
  const verdict = counts.length > 0 ? `Found ${counts.join(", ")}` : "No problems found";
  return `${verdict}${isPartial ? ", but not every file could be read" : ""}.`;
}

export function asJson({ diagnostics, base }: Report): string {
  const records = diagnostics.map((diagnostic) => diagnosticAsJson(base, diagnostic));
  return JSON.stringify(records, undefined, 2);
}

export function asGitHubAnnotations(report: Report): string {
  const commands = report.diagnostics.map((diagnostic) => {
    const { file, line, column, severity, rule, message } = diagnosticAsJson(
      report.base,
      diagnostic,
    );
    const place = `file=${file.replace(/[%\r\n:,]/g, encodeURIComponent)},line=${line},col=${column}`;
    const level = severity === "info" ? "notice" : severity;
    return `::${level} ${place},title=${rule}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`;
  });
  return [...commands, summaryOf(report)].join("\n");
}

interface DiagnosticRecord extends Pick<Diagnostic, "severity" | "rule" | "message"> {
  file: string;
  line: number;
  column: number;
}

export function diagnosticAsJson(
  base: string,
  { span, severity, rule, message }: Diagnostic,
): DiagnosticRecord {
  const file = path.relative(base, span.file).replaceAll(path.sep, "/");
  const [line, column] = [span.start.line + 1, span.start.character + 1];
  return { file, line, column, severity, rule, message };
}
