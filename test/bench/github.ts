/** A scratch copy of a public project. Its clone is kept in .tools/sources. */
import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { tools } from "../../scripts/setup/checkout.ts";
import { Project } from "../support/project.ts";

export function fromGitHub(repository: string, commit: string, folder = "."): Project {
  const clone = join(tools, "sources", repository);
  const git = (...words: string[]) => execFileSync("git", words, { stdio: "pipe" });
  if (!existsSync(clone)) git("clone", "--no-checkout", `https://github.com/${repository}`, clone);
  git("-C", clone, "checkout", "--force", commit);
  const project = new Project({});
  cpSync(join(clone, folder), project.root, {
    recursive: true,
    filter: (path) => !path.endsWith(".git"),
  });
  return project;
}
