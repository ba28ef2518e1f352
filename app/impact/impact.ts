/** The impact of the branch in a folder, for a client that looks once. None of the user's code runs. */
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Impact } from "../../common/model/impact.ts";
import { declaredLocations, hasSource, type Discovery } from "../../common/project/declared.ts";
import { discoverLocations } from "../../common/project/discover.ts";
import type { FileSystem } from "../../common/project/file-system.ts";
import { withoutRepeats } from "../../common/project/locations.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Analysis } from "../../language-server/analysis/analysis.ts";
import { disk } from "../../language-server/disk.ts";
import { openWorkspace, pythonParser } from "../../language-server/open.ts";
import { discover } from "../locations/discovery.ts";
import { unreadSubmodules, workspaceAt } from "./base.ts";
import { compareSides } from "./compare.ts";
import { CommitFiles } from "./git/commit-files.ts";
import { mergeBase, repositoryOf } from "./git/merge-base.ts";
import { Side, type Site } from "./side.ts";

export interface ImpactRequest {
  /** Absolute, and with no links. */
  folder: string;
  /** By default, the main branch. */
  revision?: string;
  /** By default, each side has those that are discovered in it. */
  locations?: CodeLocation[];
}

/** Throws a `ProblemError` if there is no commit to compare with, or no definitions on either side. */
export async function impactOf({ folder, revision, locations }: ImpactRequest): Promise<Impact> {
  const asking = repositoryOf(folder).then(async (top) => ({
    top,
    base: await mergeBase(top, revision),
  }));
  const [{ top, base }] = await Promise.all([asking, pythonParser()]);
  const commit = new CommitFiles(top, base.commit);
  const locate = (files: FileSystem, other: FileSystem): Discovery => {
    if (!files.list(folder)) return { locations: [], problems: [] };
    const found = locations ? { locations, problems: [] } : everyLocation(folder, files);
    // With source on one side only, it is new or gone. With none on either, it cannot be read.
    const isThere = ({ workingDirectory, target }: CodeLocation): boolean =>
      hasSource(files, workingDirectory, target) || !hasSource(other, workingDirectory, target);
    return { ...found, locations: found.locations.filter(isThere) };
  };
  const [old, current] = [locate(commit.files, disk), locate(disk, commit.files)];
  if ([old, current].every((each) => each.locations.length + each.problems.length === 0))
    throw refusal("nothing-to-compare", { folder });

  const head = await openWorkspace({ folders: [folder], locations: current.locations }, commit.now);
  const now = new Side(top, head, head.locations, current.problems);
  const mayHaveMoved = old.locations.length + old.problems.length === 0;
  const earlier = workspaceAt(commit.files, head, {
    folders: [mayHaveMoved ? top : folder],
    locations: mayHaveMoved ? vanishedLocations(top, commit.files) : old.locations,
  });
  const isSameProject = ({ graph }: Analysis): boolean =>
    !mayHaveMoved || graph.assets.some(({ key, span }) => span && now.assets.has(key));
  const before = new Side(top, earlier, earlier.locations.filter(isSameProject), old.problems);
  // A mistyped -f or -m must not pass for a branch that changes nothing.
  const isFound = ({ analysis }: Site): boolean =>
    analysis.modules().size + analysis.components.length > 0;
  if (locations && ![...before.sites, ...now.sites].some(isFound))
    throw refusal("nothing-to-compare", { folder });
  return compareSides(base, before, now, unreadSubmodules(commit));
}

/** A project file in the folder may leave out a project further down, which the branch may change too. */
function everyLocation(folder: string, files: FileSystem): Discovery {
  const own = declaredLocations(files, folder);
  if (own.locations.length === 0) return discover(folder, files);
  const { locations, problems } = discoverLocations(files, folder);
  return { locations: withoutRepeats([...own.locations, ...locations]), problems };
}

/** Those of a commit whose source is no longer there. A project in a new folder may be one of them. */
function vanishedLocations(top: string, files: FileSystem): CodeLocation[] {
  return discoverLocations(files, top).locations.filter(
    ({ workingDirectory, target }) => !hasSource(disk, workingDirectory, target),
  );
}
