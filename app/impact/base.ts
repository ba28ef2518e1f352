/** The analysis of a commit, beside that of the working tree. */
import { cachedBy } from "../../common/collections.ts";
import type { FileSystem } from "../../common/project/file-system.ts";
import type { Source } from "../../language-server/analysis/syntax/source.ts";
import { Workspace, type WorkspaceOptions } from "../../language-server/analysis/workspace.ts";
import { tools } from "../../language-server/open.ts";
import type { CommitFiles } from "./git/commit-files.ts";
import type { Blind } from "./side.ts";

/** It shares the syntax of each file that is the same in `head`. */
export function workspaceAt(
  files: FileSystem,
  head: Workspace,
  options: WorkspaceOptions,
): Workspace {
  const parse = cachedBy(
    (source: Source) =>
      (source.text === head.text(source.file) && head.texts.current(source.file)) ||
      head.parse(source),
  );
  return new Workspace(files, parse, { variables: process.env, tools }, options);
}

export function unreadSubmodules({ unreadFolders }: CommitFiles): Blind[] {
  const reason = "the submodule is at another commit, and is not checked out";
  return unreadFolders.map((file) => ({ label: "", file, line: 0, reason }));
}
