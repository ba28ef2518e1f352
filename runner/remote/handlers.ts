import type { RemoteCalls } from "../../common/protocol/remote.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import type { Runner } from "../runner.ts";

export function remoteHandlers(runner: Runner): Handlers<RemoteCalls> {
  return {};
}
