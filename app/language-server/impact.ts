/** Answers the graph's questions about the branch. Git is not started before the first one. */
import type { Connection } from "vscode-languageserver";
import type { ImpactQuestion } from "../../common/protocol/language-server.ts";
import type { ServerControls } from "../../language-server/serve.ts";
import { OpenBranches } from "../impact/open-branches.ts";

export function answerImpact(connection: Connection, server: ServerControls): void {
  const branches = new OpenBranches(server.workspace, () => {
    connection.sendNotification("daglens/impactOutdated").catch(() => undefined);
  });
  server.onEdited(branches.changed);
  connection.onRequest<unknown, unknown>("daglens/impact", (question: ImpactQuestion) =>
    branches.impact(question),
  );
}
