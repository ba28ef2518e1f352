import type { Providers, Server } from "../server.ts";

export function addDiagnostics(_server: Server): Providers {
  return {};
}
