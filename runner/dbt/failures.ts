/** Turns dagster-dbt's exception, which names a command, into dbt's own messages on the user's lines. */
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { dbtErrorType, type Frame, type PythonError } from "../../common/model/python-error.ts";
import { lineOfFailure } from "./failed-line.ts";
import type { Manifest, Node } from "./manifest.ts";

type Exception = PythonError["causes"][number];

/** What Daglens reads of a line of dbt's log. */
interface LogEntry {
  info: { name: string; level: string; msg: string };
  data: { sql?: string; exc?: string; msg?: string; node_info?: { unique_id?: string } };
}

interface Invocation {
  folder: string;
  log: LogEntry[];
  nodes: Manifest["nodes"];
}

const logInMessage = /view the dbt debug log: (.*dbt\.log)/;
const wantedEntry = /"name": "(SQLQuery|RunResultError|MainEncounteredError)"/;
const errorKind = /^\w+ Error in /;
const fileInMessage = /\(([^()\n]+\.(?:sql|py|ya?ml|csv|md))\)|Error reading \w+: (\S+\.ya?ml)/g;
// A broken macro fails every model, and the log has the rest.
const maxFailures = 20;

/** Any other error is returned as it is, and so is one whose log says nothing more. */
export function withDbtFailures(error: PythonError): PythonError {
  const [, log] =
    error.type === "DagsterDbtCliRuntimeError" ? (logInMessage.exec(error.message) ?? []) : [];
  if (!log) return error;
  try {
    const [first, ...others] = failuresIn(readInvocation(log)).slice(0, maxFailures);
    if (!first) return error;
    const frames = [...error.frames, ...first.frames];
    return { ...first, frames, causes: error.causes, ...(others.length > 0 && { others }) };
  } catch {
    return error;
  }
}

function readInvocation(logFile: string): Invocation {
  const lines = readFileSync(logFile, "utf8").split("\n");
  // A parse adds to the log of those before it.
  const start = lines.findLastIndex((line) => line.includes('"name": "MainReportVersion"'));
  const log = lines
    .slice(Math.max(0, start))
    .filter((line) => wantedEntry.test(line))
    .map((line) => JSON.parse(line) as LogEntry);
  const hasRun = log.some(({ info }) => info.name === "RunResultError");
  const manifest = join(dirname(logFile), "manifest.json");
  const nodes = hasRun ? (JSON.parse(readFileSync(manifest, "utf8")) as Manifest).nodes : {};
  return { folder: projectAround(logFile), log, nodes };
}

function projectAround(path: string): string {
  const folder = dirname(path);
  const isFound = existsSync(join(folder, "dbt_project.yml")) || folder === path;
  return isFound ? folder : projectAround(folder);
}

/** Errors come before failed tests, which they may have caused. */
function failuresIn(invocation: Invocation): Exception[] {
  const failures = invocation.log.flatMap(({ info, data }) => {
    const text = info.name === "SQLQuery" ? undefined : (data.exc ?? data.msg)?.trim();
    return text ? describeFailure(invocation, text, data.node_info?.unique_id) : [];
  });
  const isTest = ({ message }: Exception): number => Number(message.startsWith("Failure in"));
  return failures.sort((a, b) => isTest(a) - isTest(b));
}

function describeFailure(invocation: Invocation, text: string, id = ""): Exception {
  const node = invocation.nodes[id];
  // What a test found comes with no name, and dbt prints this line above it.
  const heading =
    node && `Failure in ${node.resource_type} ${node.name} (${node.original_file_path})`;
  const message = heading && !errorKind.test(text) ? `${heading}\n  ${text}` : text;
  const frame = placeOf(invocation, text, id);
  return { type: dbtErrorType, message, frames: frame ? [frame] : [] };
}

function placeOf(
  { folder, log, nodes }: Invocation,
  message: string,
  id: string,
): Frame | undefined {
  const node = nodes[id];
  // A test that YAML declares has no SQL of its own, and is about its model's.
  const tested = nodes[node?.attached_node ?? ""];
  const owner: Node | undefined = tested?.resource_type === "model" ? tested : node;
  const named = [...message.matchAll(fileInMessage)].map((match) => match[1] ?? match[2] ?? "");
  const homes = [
    folder,
    join(folder, "dbt_packages", owner?.package_name ?? ""),
    join(folder, "models"),
  ];
  const file = (owner ? [owner.original_file_path] : named)
    .flatMap((path) => homes.map((home) => join(home, path)))
    .find(existsSync);
  if (!file) return undefined;

  const queries = log.filter(({ data }) => data.sql && data.node_info?.unique_id === id);
  const source = readFileSync(file, "utf8");
  const line = lineOfFailure(source, {
    message,
    queries: tested ? [] : queries.map(({ data }) => data.sql ?? ""),
    column: node?.column_name ?? undefined,
  });
  const code = source.split("\n")[line - 1]?.trim() ?? "";
  return { file, line, code, function: owner?.name ?? "", user: true };
}
