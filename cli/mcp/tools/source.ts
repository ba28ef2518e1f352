/** The tools that read only source, and git's objects. */
import { narrowGraph } from "../../../app/graph/select.ts";
import { impactOf } from "../../../app/impact/impact.ts";
import { checkOpenFolder, severities } from "../../../app/source/check.ts";
import { summarizeImpact } from "../../../common/model/impact.ts";
import { isInside } from "../../../common/project/paths.ts";
import { diagnosticAsJson, summaryOf } from "../../check/formats.ts";
import { graphAsJson } from "../../graph/json.ts";
import { selectionSyntax, text, tool } from "../tool.ts";

export const check = tool({
  name: "check",
  title: "Check for mistakes",
  description:
    "Finds Dagster mistakes in the source: unknown inputs and resources, cycles, bad config, partitions and schedules. Call it after every edit. Errors come first, each with its file, line and rule. `unread` lists the files that do not parse, such as those with a syntax error.",
  effect: "reads",
  input: { path: text("Report only on this file or folder, relative to the project").optional() },
  async answer({ path }, { served }) {
    const within = path === undefined ? undefined : served.pathOf(path);
    const workspace = await served.workspace();
    // A client may start the server deep in a project, and the other tools tell of all of it.
    const roots = workspace.locations.map(({ location }) => location.root);
    const top = roots.find((root) => isInside(root, served.folder)) ?? served.folder;
    const found = checkOpenFolder(workspace, within ?? top);
    const unread = [
      ...found.problems.map(({ file, message }) => ({ file, reason: message })),
      ...found.unread
        .filter(({ span }) => isInside(top, span.file))
        .map(({ span, reason }) => ({ file: span.file, line: span.start.line + 1, reason })),
    ];
    const diagnostics = severities
      .flatMap((severity) => found.diagnostics.filter((each) => each.severity === severity))
      .map((each) => ({ ...diagnosticAsJson(served.folder, each), fix: each.fix?.title }));
    return { summary: summaryOf({ ...found, isPartial: unread.length > 0 }), unread, diagnostics };
  },
});

export const lineage = tool({
  name: "lineage",
  title: "Read the asset graph",
  description:
    "Lists assets with their dependencies (`deps`), and their checks, jobs, schedules and sensors. In a large project, give a selection. `unknown` lists the definitions that cannot be read without running them, until the project has been loaded or run.",
  effect: "reads",
  input: { selection: text(`${selectionSyntax}, which is the default`).optional() },
  async answer({ selection }, { served }) {
    return graphAsJson(narrowGraph(await served.graph(), selection), served.folder);
  },
});

export const impact = tool({
  name: "impact",
  title: "Find the impact of the branch",
  description:
    "Compares the working tree with its git merge base. Lists the assets that are added, removed, changed (also through a helper, SQL or config) and downstream, with `reasons`, and the jobs and schedules touched. Use it before a commit or a review.",
  effect: "reads",
  input: {
    revision: text(
      "A git revision: the main branch by default, or `HEAD` for only what is not committed",
    ).optional(),
  },
  async answer({ revision }, { served }) {
    const { folder, locations } = served.project.place;
    const found = await impactOf({ folder, locations, revision });
    return { summary: summarizeImpact(found), ...found };
  },
});
