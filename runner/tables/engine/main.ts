/** The process that holds DuckDB. It runs in the folder of the copies, and ends with the runner. */
import pLimit from "p-limit";
import { createMessageConnection, IPCMessageReader, IPCMessageWriter } from "vscode-jsonrpc/node";
import { handleCalls } from "../../../common/protocol/contract.ts";
import type { EngineCalls } from "../contract.ts";
import { adopt } from "./adopt.ts";
import { comparingCalls } from "./compare/calls.ts";
import { Database } from "./database.ts";
import { Pages } from "./pages.ts";
import { profile } from "./profile.ts";

process.umask(0o077);
// An orderly exit would wait for the queries that are running.
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));

const database = await Database.open();
// Node has four threads for queries, and profiles must leave some to the pages.
const oneAtATime = pLimit(1);
const pages = new Pages(database);
const connection = createMessageConnection(
  new IPCMessageReader(process),
  new IPCMessageWriter(process),
);
handleCalls<EngineCalls>(connection, {
  adopt: (request) => adopt(database, request),
  rows: (request) => pages.read(request),
  profile: (request) => oneAtATime(() => profile(database, request)),
  ...comparingCalls(database),
});
connection.listen();
