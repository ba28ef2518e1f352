/** Decides cheaply whether a workspace has anything to do with Dagster. */
import * as vscode from "vscode";
import { importsDagster } from "../../common/project/guessed.ts";
import { readText } from "../workbench/files.ts";

const namesDagster = /dagster|\[tool\.dg\b|^load_from:|^directory_type\b/m;

const projectFiles = "**/{pyproject.toml,dg.toml,workspace.yaml,workspace.yml,requirements*.txt}";
const environments = "**/{.*,node_modules,site-packages,__pycache__}/**";

// Past this many files of a kind the search gives up, until a Dagster file is opened.
const maxFilesRead = 2_000;

/** Calls back at most once. If the files on disk settle it, that is before this resolves. */
export async function whenDagsterAppears(appeared: () => void): Promise<vscode.Disposable> {
  let waiting = true;
  const found = (): void => {
    if (!waiting) return;
    waiting = false;
    listeners.dispose();
    appeared();
  };
  const inspect = (document: vscode.TextDocument): void => {
    if (document.languageId === "python" && importsDagster.test(document.getText())) found();
  };
  const listeners = vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(inspect),
    vscode.workspace.onDidSaveTextDocument(inspect),
  );
  const search = async (glob: string, sign: RegExp): Promise<void> => {
    const files = waiting ? await vscode.workspace.findFiles(glob, environments, maxFilesRead) : [];
    for (const file of files) {
      if (waiting && sign.test((await readText(file)) ?? "")) found();
    }
  };

  vscode.workspace.textDocuments.forEach(inspect);
  await search(projectFiles, namesDagster);
  await search("**/*.py", importsDagster);
  return listeners;
}
