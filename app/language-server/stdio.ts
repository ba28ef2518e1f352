/** The language server for `daglens lsp`. Its editor knows no runner, so it follows them itself. */
import { existsSync } from "node:fs";
import { createConnection } from "vscode-languageserver/node";
import type { SnapshotNews } from "../../common/protocol/language-server.ts";
import { describeProblem } from "../../common/protocol/problem.ts";
import { serve, type ServerControls } from "../../language-server/serve.ts";
import type { Surroundings } from "../connection/lasting-session.ts";
import { ProjectState, type ProjectListener } from "../connection/project-state.ts";
import type { SessionPlace } from "../connection/session.ts";
import { Snapshots } from "../graph/snapshots.ts";
import { savedLaunches } from "../launch/renaming.ts";
import { hasStoredHistory } from "../locations/history.ts";

// A project's first run may come from a terminal at any time.
const pollMs = 2_000;

export function serveStandardStreams({ dist, env }: Omit<SessionPlace, "root">): void {
  const connection = createConnection(process.stdin, process.stdout);
  const snapshots = new Snapshots();
  const log = (message: string): void => connection.console.warn(message);
  const surroundings: Surroundings = {
    dist,
    environmentOf: () => env,
    isTrusted: () => true,
    log,
    showProblem: (_, problem) => log(describeProblem(problem)),
    onRestarted: () => undefined,
    onGivenUp: () => log("The Daglens runner keeps stopping, so it was not restarted."),
  };
  serve(connection, {
    completeGraph: snapshots.completeGraph,
    saved: savedLaunches,
    onStarted: (server) => followProjects(server, snapshots, surroundings),
  });
}

/** Only a project that has been run gets a runner, and none of them starts Python. */
function followProjects(
  server: ServerControls,
  snapshots: Snapshots,
  surroundings: Surroundings,
): void {
  const snapshotChanged = (news: SnapshotNews): void => {
    snapshots.update(news);
    server.redraw(news.location);
  };
  const listener: ProjectListener = {
    historyRead: (project) => {
      for (const location of server.locations().filter(({ root }) => root === project.root)) {
        void project.read(async (runner) =>
          snapshotChanged({ location, ...(await runner.snapshot(location)) }),
        );
      }
    },
    statusesChanged: ({ root, statuses }) => server.setStatuses(root, statuses),
    triggersChanged: () => undefined,
    runChanged: () => undefined,
    snapshotChanged,
  };
  const followed = new Set<string>();
  const connect = (): void => {
    for (const { root } of server.locations()) {
      if (followed.has(root) || !existsSync(root) || !hasStoredHistory(root)) continue;
      followed.add(root);
      new ProjectState(root, surroundings, listener).wake();
    }
  };
  connect();
  setInterval(connect, pollMs).unref();
}
