/** The language server's process. Its command line names the transport, such as `--node-ipc`. */
import { createConnection } from "vscode-languageserver/node";
import type { ClientNotifications } from "../../common/protocol/language-server.ts";
import { serve } from "../../language-server/serve.ts";
import { Snapshots } from "../graph/snapshots.ts";
import { savedLaunches } from "../launch/renaming.ts";
import { answerImpact } from "./impact.ts";

const connection = createConnection();
const snapshots = new Snapshots();

// The extension has the line to each runner, and passes on what it hears.
serve(connection, {
  completeGraph: snapshots.completeGraph,
  saved: savedLaunches,
  onStarted(server) {
    answerImpact(connection, server);
    connection.onNotification(
      "daglens/snapshot",
      (news: ClientNotifications["daglens/snapshot"]) => {
        snapshots.update(news);
        server.redraw(news.location);
      },
    );
  },
});
