/** Reads dbt's manifest.json, and gives it edited SQL where a parse would change nothing else. */
import { hash } from "node:crypto";
import { closeSync, openSync, readFileSync, readSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseExactly, stringifyExactly } from "../../common/model/exact-numbers.ts";
import { hasSameJinja } from "./jinja.ts";

export interface Node {
  name: string;
  resource_type: string;
  package_name: string;
  original_file_path: string;
  raw_code: string;
  checksum: { checksum: string };
  compiled?: boolean;
  compiled_code?: string;
  /** For a test that YAML declares. */
  attached_node?: string | null;
  column_name?: string | null;
}

export interface Manifest {
  metadata: { project_name: string };
  nodes: Record<string, Node | undefined>;
}

// The metadata comes first.
const headBytes = 4_096;

/** When the dbt that wrote it began. Undefined if it is missing, or was not written to its end. */
export function startOfParse(file: string, size: number): number | undefined {
  const head = textAt(file, 0);
  const [, time] =
    /"invocation_started_at": ?"(.*?)"/.exec(head) ?? /"generated_at": ?"(.*?)"/.exec(head) ?? [];
  const tail = textAt(file, Math.max(0, size - headBytes));
  return time && tail.trimEnd().endsWith("}") ? Date.parse(time) : undefined;
}

function textAt(file: string, position: number): string {
  const [descriptor, bytes] = [openSync(file, "r"), Buffer.alloc(headBytes)];
  try {
    return bytes.toString("utf8", 0, readSync(descriptor, bytes, { position }));
  } finally {
    closeSync(descriptor);
  }
}

/**
 * dbt runs the files themselves, but Dagster takes a model's description and code version from here.
 * False, with nothing written, if only a parse can follow the edits.
 */
export function amendManifest(file: string, folder: string, edited: string[]): boolean {
  if (!edited.every((path) => path.endsWith(".sql"))) return false;
  try {
    const manifest = parseExactly(readFileSync(file, "utf8")) as unknown as Manifest;
    const own = Object.values(manifest.nodes).filter(
      (node): node is Node => node?.package_name === manifest.metadata.project_name,
    );
    const byFile = Map.groupBy(own, (node) => join(folder, node.original_file_path));
    if (!edited.every((path) => amendNode(byFile.get(path), path))) return false;
    writeFileSync(`${file}.daglens`, stringifyExactly(manifest));
    renameSync(`${file}.daglens`, file);
    return true;
  } catch {
    // A parse mends a damaged manifest, and reports a file that cannot be read.
    return false;
  }
}

function amendNode([node, ...others]: Node[] = [], path: string): boolean {
  if (!node || others.length > 0 || !["model", "test"].includes(node.resource_type)) return false;
  const code = asDbtReads(path);
  // Another dbt may work its checksums out otherwise.
  const isUnderstood = node.checksum.checksum === hash("sha256", node.raw_code);
  if (!code || !isUnderstood || !hasSameJinja(node.raw_code, code)) return false;
  node.raw_code = code;
  node.checksum.checksum = hash("sha256", code);
  delete node.compiled;
  delete node.compiled_code;
  return true;
}

/** Python strips no byte order mark, where JavaScript would. */
function asDbtReads(path: string): string {
  const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(
    readFileSync(path),
  );
  return text.startsWith("\uFEFF") ? text.trimEnd() : text.trim();
}
