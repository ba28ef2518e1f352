import { parse as parseToml } from "smol-toml";
import { at, itemsAt, textAt } from "./fields.ts";
import type { FileSystem } from "./file-system.ts";
import { ancestors, childPath, parentPath, resolvePath } from "./paths.ts";

/** The folder of the `dg` workspace that lists `root` among its projects. */
export function dgWorkspaceOf(files: Pick<FileSystem, "read">, root: string): string | undefined {
  return ancestors(parentPath(root)).find((folder) => dgMembersOf(files, folder).includes(root));
}

export function dgMembersOf(files: Pick<FileSystem, "read">, folder: string): string[] {
  const tableIn = (name: string): unknown => {
    try {
      return parseToml(files.read(childPath(folder, name)) ?? "");
    } catch {
      // That is a problem of its own folder.
      return undefined;
    }
  };
  return [tableIn("dg.toml"), at(at(tableIn("pyproject.toml"), "tool"), "dg")]
    .flatMap((dg) => itemsAt(at(dg, "workspace"), "projects"))
    .map((project) => resolvePath(folder, textAt(project, "path") ?? "."));
}
