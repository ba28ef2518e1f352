/** Accepts clients on a private socket, and serves those that know the token. */
import { randomUUID } from "node:crypto";
import { once, setMaxListeners } from "node:events";
import { mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createMessageConnection } from "vscode-jsonrpc/node";
import type { InstanceId } from "../../common/model/instance.ts";
import type { AttendanceCalls } from "../../common/protocol/automation.ts";
import {
  emitOver,
  handleCalls,
  subscribeOver,
  type Handlers,
} from "../../common/protocol/contract.ts";
import {
  protocolNumber,
  type Batching,
  type Handshake,
  type RunnerCalls,
  type RunnerEvent,
} from "../../common/protocol/runner.ts";
import manifest from "../../package.json" with { type: "json" };
import { addressFile, type Address } from "../client/project-folder.ts";
import { validateCall } from "./arguments.ts";
import { EventBatcher } from "./event-batcher.ts";
import type { Lifetime } from "./lifetime.ts";

// The shortest limit on a socket's path among the systems: macOS's, less our own names.
const maxSocketFolderLength = 75;

/** Those for one client. `left` tells when it has gone. */
type HandlersFor = (
  left: AbortSignal,
) => Handlers<Omit<RunnerCalls, keyof AttendanceCalls>, InstanceId>;

export class Listener {
  private readonly clients = new Set<EventBatcher>();
  private readonly folder: string;
  private readonly address: Address = {
    socket: socketPath(),
    token: randomUUID(),
    pid: process.pid,
  };

  constructor(folder: string) {
    this.folder = folder;
  }

  readonly broadcast = (event: RunnerEvent): void => {
    for (const batcher of this.clients) batcher.post(event);
  };

  async listen(handlers: HandlersFor, lifetime: Lifetime): Promise<void> {
    const server = createServer((socket) => this.accept(socket, handlers, lifetime));
    await once(server.listen(this.address.socket), "listening");
    const file = addressFile(this.folder);
    writeFileSync(`${file}.new`, JSON.stringify(this.address), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  }

  close(): void {
    rmSync(addressFile(this.folder), { force: true });
    if (process.platform !== "win32")
      rmSync(dirname(this.address.socket), { recursive: true, force: true });
  }

  private accept(socket: Socket, handlers: HandlersFor, lifetime: Lifetime): void {
    const connection = createMessageConnection(socket, socket);
    const batcher = new EventBatcher((batch) => emitOver<Batching>(connection)("onBatch", batch));
    subscribeOver<Batching>(connection)("onBatchHandled", () => batcher.confirm());
    const release = lifetime.hold();
    let leave: (() => void) | undefined;
    const left = new AbortController();
    setMaxListeners(0, left.signal);
    socket.once("close", () => {
      left.abort();
      this.clients.delete(batcher);
      connection.dispose();
      leave?.();
      release();
    });
    handleCalls<Handshake>(connection, {
      hello: ({ token, protocol }) => {
        if (token !== this.address.token) socket.destroy();
        else if (protocol === protocolNumber) {
          const attend = (): void => void (leave ??= lifetime.attendance.attend());
          handleCalls<RunnerCalls, InstanceId>(
            connection,
            { ...handlers(left.signal), attend },
            validateCall,
          );
          this.clients.add(batcher);
        }
        return { protocol: protocolNumber, version: manifest.version };
      },
    });
    connection.listen();
  }
}

function socketPath(): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\daglens-${randomUUID()}`;
  const parent = Buffer.byteLength(tmpdir()) <= maxSocketFolderLength ? tmpdir() : "/tmp";
  // Only its owner can enter a folder made like this.
  return join(mkdtempSync(join(parent, "daglens-")), "socket");
}
