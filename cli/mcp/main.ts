/** `daglens mcp`. It is a bundle of its own, since the SDK would slow the start of every command. */
import { Writable } from "node:stream";
import { setImmediate as nextTurn, setTimeout as pause } from "node:timers/promises";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { Served, type ServedPlace } from "./served.ts";
import { ToolServer } from "./server.ts";

// A run can be canceled only once the code has loaded, and an import may hang.
const maxEndingMs = 60_000;

export async function serveTools(place: ServedPlace): Promise<never> {
  // Code locations are named by their paths from here.
  process.chdir(place.folder);
  const output = takeStandardOutput();
  const server = new ToolServer(new Served(place), place);
  const transport = new StdioServerTransport(process.stdin, output);
  const left = new Promise<void>((resolve) => {
    process.stdin.once("end", resolve).once("error", resolve);
    transport.onclose = resolve;
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, resolve);
  });
  await server.connect(transport);

  await left;
  await nextTurn();
  await Promise.race([server.end(), pause(maxEndingMs)]);
  await nextTurn();
  await new Promise((resolve) => output.end(resolve));
  process.exit(0);
}

/** One stray line would break the protocol, so whatever else is printed goes to standard error. */
function takeStandardOutput(): Writable {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  return new Writable({ write: (chunk: Buffer, _, done) => write(chunk, () => done()) });
}
