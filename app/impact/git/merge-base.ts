/** Finds the commit at which a branch left another. */
import { resolve } from "node:path";
import type { Base } from "../../../common/model/impact.ts";
import { refusal } from "../../../common/protocol/problem-error.ts";
import { git, gitLine, outputOf } from "./program.ts";

// The remote's branch goes first, since a pull request is made against that.
const usualBranches = ["main", "master"].flatMap((name) => [
  `refs/remotes/origin/${name}`,
  `refs/heads/${name}`,
]);
const remoteHead = "refs/remotes/origin/HEAD";

/** The top of the working tree, spelled as `folder` is. */
export async function repositoryOf(folder: string): Promise<string> {
  const answer = await git(folder, "rev-parse", "--is-inside-work-tree", "--show-cdup");
  if (answer.complaint.includes("not a git repository")) throw refusal("no-repository", { folder });
  const [isInside, up = ""] = outputOf(answer).toString().split("\n");
  if (isInside !== "true") throw refusal("no-repository", { folder });
  return resolve(folder, up);
}

/** Each start of git is slow, above all on Windows, so the cause of a failure is sought only after one. */
export async function mergeBase(top: string, given: string | undefined): Promise<Base> {
  const named = given ?? (await mainBranch(top));
  const revision = given ?? named?.replace(/^refs\/(heads|remotes)\//, "") ?? "the main branch";
  const commit = isSpelled(named) && (await gitLine(top, "merge-base", "HEAD", named));
  if (commit) return { revision, commit };

  if (!(await isCommit(top, "HEAD"))) throw refusal("no-commits");
  if (await isShallow(top)) throw refusal("shallow-clone", { revision });
  if (isSpelled(named) && (await isCommit(top, named)))
    throw refusal("no-merge-base", { revision });
  if (given === undefined) throw refusal("no-main-branch");
  const known = await gitLine(top, "for-each-ref", "--format=%(refname:short)");
  throw refusal("unknown-revision", { revision }, { given, choices: known?.split("\n") ?? [] });
}

/** No revision starts with a dash, and git would take it for a flag. */
function isSpelled(revision: string | undefined): revision is string {
  return revision !== undefined && !revision.startsWith("-") && !revision.includes("\0");
}

async function isCommit(top: string, revision: string): Promise<boolean> {
  return (await gitLine(top, "merge-base", revision, revision)) !== undefined;
}

async function isShallow(top: string): Promise<boolean> {
  return (await gitLine(top, "rev-parse", "--is-shallow-repository")) === "true";
}

/** A clone's remote HEAD is whatever its source had checked out, which may be this very branch. */
async function mainBranch(top: string): Promise<string | undefined> {
  const format = "--format=%(refname) %(symref)";
  const listed = (await gitLine(top, "for-each-ref", format, remoteHead, ...usualBranches)) ?? "";
  const targets = new Map(listed.split("\n").map((line) => line.split(" ") as [string, string]));
  const usual = usualBranches.find((name) => targets.has(name));
  const remote = targets.get(remoteHead);
  if (!remote || remote === usual) return usual;
  const current = await gitLine(top, "symbolic-ref", "--quiet", "HEAD");
  if (remote !== current?.replace("refs/heads/", "refs/remotes/origin/")) return remote;
  return usual ?? ((await isShallow(top)) ? undefined : remote);
}
