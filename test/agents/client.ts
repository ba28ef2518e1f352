/** The built server, as the SDK's own client sees it. */
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { RequestOptions } from "@modelcontextprotocol/sdk/shared/protocol.js";
import { daglensCommand, type Project } from "../support/project.ts";

export type Agent = Awaited<ReturnType<typeof connectAgent>>;

export async function connectAgent(
  project: Pick<Project, "root" | "env" | "scratch">,
  ...flags: string[]
) {
  const client = new Client({ name: "test", version: "1" });
  /** Each answer and each notice of progress. */
  const heard: string[] = [];
  /** The client reports each line that is no message. */
  const faults: Error[] = [];
  client.onerror = (error) => {
    // It handles an answer before the progress that came just ahead of it.
    if (!error.message.includes("progress notification for an unknown token")) faults.push(error);
  };
  // Clients start a server wherever they happen to be.
  const args = [daglensCommand, "mcp", project.root, ...flags];
  const { env, scratch: cwd } = project;
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, cwd }));

  async function attempt(name: string, input: object = {}, options: RequestOptions = {}) {
    const { content, isError } = await client.callTool(
      { name, arguments: { ...input } },
      undefined,
      {
        timeout: 240_000,
        onprogress: ({ message }) => heard.push(message ?? ""),
        ...options,
      },
    );
    const [{ text }] = content as [{ text: string }];
    heard.push(text);
    return { isError, text, answer: JSON.parse(text) };
  }

  return {
    client,
    heard,
    faults,

    async call(name: string, input?: object, options?: RequestOptions) {
      const { isError, text, answer } = await attempt(name, input, options);
      if (isError) throw new Error(text);
      return answer;
    },

    async refused(name: string, input?: object) {
      const { isError, text, answer } = await attempt(name, input);
      if (!isError) throw new Error(`It was not refused: ${text}`);
      return answer.error;
    },
  };
}
