/** Looks into a running Node process, through the inspector that a signal opens. */
import { expect } from "@playwright/test";
import { once } from "node:events";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { patience } from "../../editor/harness/patience.ts";

/** The heap and the buffers that it holds, after a full collection. */
export async function liveBytesOf(pid: number): Promise<number> {
  process.kill(pid, "SIGUSR1");
  await expect.poll(() => portOf(pid), { timeout: patience }).toBeDefined();
  const listing = await fetch(`http://127.0.0.1:${portOf(pid)}/json`);
  const [target] = (await listing.json()) as { webSocketDebuggerUrl: string }[];
  const socket = new WebSocket(target!.webSocketDebuggerUrl);
  await once(socket, "open");
  const send = (method: string, params = {}) =>
    socket.send(JSON.stringify({ id: 1, method, params }));
  const answer = async () => JSON.parse((await once(socket, "message"))[0].data).result;

  send("HeapProfiler.collectGarbage");
  await answer();
  send("Runtime.evaluate", { expression: "process.memoryUsage()", returnByValue: true });
  const { heapUsed, external } = (await answer()).result.value;
  // The next process needs the same port.
  const closed = once(socket, "close");
  send("Runtime.evaluate", {
    expression: 'setTimeout(process.getBuiltinModule("inspector").close)',
  });
  await closed;
  await expect.poll(() => portOf(pid), { timeout: patience }).toBeUndefined();
  return heapUsed + external;
}

/** The port that this very process listens on, so that nobody else's debugger is ever reached. */
function portOf(pid: number) {
  const descriptors = readdirSync(`/proc/${pid}/fd`).flatMap((number) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${number}`);
    } catch {
      return [];
    }
  });
  for (const row of readFileSync("/proc/net/tcp", "utf8").split("\n")) {
    const [, address = "", , state, , , , , , inode] = row.trim().split(/\s+/);
    const isListening = state === "0A" && descriptors.includes(`socket:[${inode}]`);
    if (isListening) return parseInt(address.split(":")[1]!, 16);
  }
  return undefined;
}
