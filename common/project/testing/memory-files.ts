import type { FileSystem } from "../file-system.ts";

/** A file system over texts by absolute path. Later changes to `texts` show through. */
export function memoryFiles(texts: Record<string, string>): FileSystem {
  return {
    read: (path) => texts[path],
    list(folder) {
      const prefix = folder.endsWith("/") ? folder : `${folder}/`;
      const entries = Object.keys(texts)
        .filter((path) => path.startsWith(prefix))
        .toSorted()
        .map((path) => path.slice(prefix.length).split("/"))
        .map((parts) => [parts[0]!, parts.length > 1 ? "folder" : "file"] as const);
      return entries.length > 0 ? new Map(entries) : undefined;
    },
  };
}
