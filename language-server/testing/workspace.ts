import { memoryFiles } from "../../common/project/testing/memory-files.ts";
import { dedent } from "../analysis/syntax/strings.ts";
import { Workspace, type WorkspaceOptions } from "../analysis/workspace.ts";
import { pythonParser, tools } from "../open.ts";

export const root = "/project";

/** A workspace over texts by relative path. Their shared indentation is removed. */
export async function workspaceOf(
  files: Record<string, string>,
  variables: Record<string, string> = {},
  options: Partial<WorkspaceOptions> = {},
) {
  const texts = Object.entries(files).map(([path, text]) => [`${root}/${path}`, dedent(text)]);
  const shell = { variables, tools };
  return new Workspace(memoryFiles(Object.fromEntries(texts)), await pythonParser(), shell, {
    folders: [root],
    ...options,
  });
}
