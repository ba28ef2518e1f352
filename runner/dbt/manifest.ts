/** Reads dbt's manifest.json, and gives it edited SQL where a parse would change nothing else. */
import { hash } from "node:crypto";
import {
  closeSync,
  existsSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { isAbsolute, join, sep } from "node:path";
import { parseExactly, stringifyExactly } from "../../common/model/exact-numbers.ts";
import { hasSameJinja } from "./jinja.ts";
import { packageFolders } from "./project-files.ts";

export interface Node {
  name: string;
  resource_type: string;
  package_name: string;
  original_file_path: string;
  /** `package://path` of the schema file that describes it. */
  patch_path?: string | null;
  raw_code: string;
  checksum: { checksum: string };
  compiled?: boolean;
  compiled_code?: string;
  /** For a test that YAML declares. */
  attached_node?: string | null;
  column_name?: string | null;
}

type Entry = Pick<Node, "package_name" | "original_file_path" | "patch_path">;

export interface Manifest {
  metadata: { project_name: string };
  nodes: Record<string, Node | undefined>;
  sources?: Record<string, Entry>;
  macros?: Record<string, Entry>;
  disabled?: Record<string, Entry[]> | null;
  selectors?: Record<string, unknown>;
}

// The metadata comes first.
const headBytes = 4_096;

/** Which dbt wrote it, and when that began. Undefined if it was not written to its end. */
export function headOfManifest(
  file: string,
  size: number,
): { version: string; startedAt: number } | undefined {
  const head = textAt(file, 0);
  const field = (name: string): string | undefined =>
    new RegExp(`"${name}": ?"(.*?)"`).exec(head)?.[1];
  const startedAt = Date.parse(field("invocation_started_at") ?? field("generated_at") ?? "");
  const isWhole = textAt(file, Math.max(0, size - headBytes))
    .trimEnd()
    .endsWith("}");
  return startedAt && isWhole ? { version: field("dbt_version") ?? "", startedAt } : undefined;
}

/**
 * What no file's time shows: that all it was made from is still there, that it leaves no model out,
 * and that it has the SQL of those that were not `edited` since.
 */
export function fitsFiles(
  file: string,
  folder: string,
  files: string[],
  edited: string[],
): boolean {
  try {
    const manifest = JSON.parse(readFileSync(file, "utf8")) as Manifest;
    const { metadata, sources = {}, macros = {}, disabled, selectors = {} } = manifest;
    const homes = packageFolders(folder);
    const installed = [...homes.values()];
    homes.set(metadata.project_name, folder);
    const pathsOf = ({ package_name, original_file_path, patch_path }: Entry): string[] => {
      const [describer = "", described = ""] = patch_path?.split("://") ?? [];
      return [
        join(homes.get(package_name) ?? "", original_file_path),
        ...(patch_path ? [join(homes.get(describer) ?? "", described)] : []),
      ];
    };
    const nodes = Object.values(manifest.nodes).filter((node) => node !== undefined);
    const entries = [
      ...nodes,
      ...Object.values(sources),
      ...Object.values(disabled ?? {}).flat(),
      // The other macros are those that come with dbt and its adapter.
      ...Object.values(macros).filter(({ package_name }) => homes.has(package_name)),
    ];
    const named = new Set(entries.flatMap(pathsOf));
    if (Object.keys(selectors).length > 0) named.add(join(folder, "selectors.yml"));
    const isLeftOut = (path: string): boolean =>
      /\.(sql|csv)$/i.test(path) &&
      !named.has(path) &&
      !installed.some((home) => path.startsWith(home + sep));
    const isEdited = new Set(edited);
    const hasOtherSql = (node: Node): boolean => {
      const [path = ""] = pathsOf(node);
      return (
        node.resource_type === "model" && !isEdited.has(path) && node.raw_code !== asDbtReads(path)
      );
    };
    return (
      [...named].every((path) => isAbsolute(path) && existsSync(path)) &&
      (existsSync(join(folder, ".dbtignore")) || !files.some(isLeftOut)) &&
      !nodes.some(hasOtherSql)
    );
  } catch {
    return false;
  }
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
  if (!edited.every((path) => /\.sql$/i.test(path))) return false;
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
