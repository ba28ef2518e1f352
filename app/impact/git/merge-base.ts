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

export async function mergeBase(top: string, given: string | undefined): Promise<Base> {
  const [head, shallow, branches] = await Promise.all([
    commitOf(top, "HEAD"),
    gitLine(top, "rev-parse", "--is-shallow-repository"),
    given === undefined ? mainBranches(top) : undefined,
  ]);
  if (head === undefined) throw refusal("no-commits");
  const isShallow = shallow === "true";
  const named = given ?? branches?.main ?? (isShallow ? undefined : branches?.own);
  const revision = given ?? named?.replace(/^refs\/(heads|remotes)\//, "") ?? "the main branch";
  const other = named === undefined ? undefined : await commitOf(top, named);
  const commit = other && (await gitLine(top, "merge-base", head, other));
  if (commit) return { revision, commit };

  if (isShallow) throw refusal("shallow-clone", { revision });
  if (other) throw refusal("no-merge-base", { revision });
  if (given === undefined) throw refusal("no-main-branch");
  const known = await gitLine(top, "for-each-ref", "--format=%(refname:short)");
  throw refusal("unknown-revision", { revision }, { given, choices: known?.split("\n") ?? [] });
}

async function commitOf(top: string, revision: string): Promise<string | undefined> {
  // No revision starts with a dash, and git would take it for a flag.
  if (revision.startsWith("-") || revision.includes("\0")) return undefined;
  const verified = (name: string): Promise<string | undefined> =>
    gitLine(top, "rev-parse", "--verify", "--quiet", name);
  // In one step, the suffix would become a part of a search such as `:/text`.
  const object = await verified(revision);
  return object && /^[\da-f]+$/.test(object) ? verified(`${object}^{commit}`) : undefined;
}

/** A clone's remote HEAD is whatever its source had checked out, which may be this very branch. */
async function mainBranches(top: string): Promise<{ main?: string; own?: string }> {
  const [listed = "", current] = await Promise.all([
    gitLine(top, "for-each-ref", "--format=%(refname) %(symref)", remoteHead, ...usualBranches),
    gitLine(top, "symbolic-ref", "--quiet", "HEAD"),
  ]);
  const targets = new Map(listed.split("\n").map((line) => line.split(" ") as [string, string]));
  const usual = usualBranches.find((name) => targets.has(name));
  const remote = targets.get(remoteHead) || undefined;
  const isOwn = remote === current?.replace("refs/heads/", "refs/remotes/origin/");
  return isOwn ? { main: usual, own: remote } : { main: remote ?? usual };
}
