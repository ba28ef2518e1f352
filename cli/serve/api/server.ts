/** Serves the GraphQL API on loopback, to those who bear the token. */
import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createHandler } from "graphql-http/lib/use/http";
import { Refusal } from "../../exit.ts";
import { parseQueryExactly, readBodyExactly } from "./exact-request.ts";
import { resolvers, type Served } from "./resolvers.ts";
import { schema } from "./schema.ts";

const maxBodyBytes = 16 * 1024 * 1024;

export async function serveApi(served: Served[], port: number): Promise<Server> {
  const given = process.env.DAGLENS_TOKEN?.trim() ?? "";
  const token = given || randomBytes(24).toString("base64url");
  const handle = createHandler({
    schema,
    rootValue: resolvers(served),
    parseRequestParams: readBodyExactly,
    parse: parseQueryExactly,
  });
  const server = createServer((request, response) => {
    const [status, message] = objectionTo(request, token) ?? [];
    if (status === undefined) return void handle(request, response);
    const challenge = status === 401 ? { "www-authenticate": "Bearer" } : {};
    response.writeHead(status, { "content-type": "text/plain", connection: "close", ...challenge });
    response.end(message);
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: unknown) => {
    throw new Refusal(`The API cannot listen on port ${port}: ${(error as Error).message}`);
  });
  console.log(`GraphQL API at http://127.0.0.1:${(server.address() as AddressInfo).port}/graphql`);
  if (!given) console.log(`Bearer token: ${token}`);
  return server;
}

function objectionTo(
  { headers, url }: IncomingMessage,
  token: string,
): [number, string] | undefined {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  const given = /^Bearer +(.*)/i.exec(headers.authorization ?? "")?.[1] ?? "";
  if (!timingSafeEqual(digest(given), digest(token))) {
    return [401, "Send the header `Authorization: Bearer TOKEN`."];
  }
  if (url?.split("?")[0] !== "/graphql") return [404, "The API is at /graphql."];
  if (headers["transfer-encoding"]) return [411, "Send a Content-Length."];
  if (Number(headers["content-length"]) > maxBodyBytes) return [413, "A request may be 16 MB."];
  return undefined;
}
