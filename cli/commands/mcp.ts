import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { interpreterNamed } from "../../app/python/interpreter.ts";
import { jsonObject } from "../flags/launch.ts";
import { withProjectFlags, type ProjectFlags } from "../flags/project.ts";
import { chosenProject } from "../locations.ts";
import type * as Server from "../mcp/main.ts";
import { thisCommand } from "../runner.ts";

interface McpFlags extends ProjectFlags {
  readOnly?: boolean;
  interpreters?: string;
}

export function addMcpCommand(program: Command): void {
  withProjectFlags(program.command("mcp"))
    .description(
      "serve tools to a coding agent on standard input and output, by the Model Context Protocol",
    )
    .argument("[folder]", "the project's folder", ".")
    .option("--read-only", "leave out the tools that run the project's code")
    .option("--interpreters <json>", "for editors: the interpreter of each project, by its folder")
    .action(async (folder: string, flags: McpFlags) => {
      settleEditorsVariables();
      const place = {
        ...thisCommand,
        ...(await chosenProject(flags, folder)),
        readOnly: flags.readOnly,
        python: flags.python && interpreterNamed(flags.python, "."),
        interpreters: jsonObject("--interpreters", flags.interpreters) as Record<string, string>,
      };
      const bundle = pathToFileURL(join(thisCommand.dist, "mcp.js")).href;
      const { serveTools } = (await import(bundle)) as typeof Server;
      await serveTools(place);
    });
}

/** The extension sets these two to start the server. The user's code must not inherit them. */
function settleEditorsVariables(): void {
  const { env } = process;
  if (env.DAGLENS_PATH !== undefined) env.PATH = env.DAGLENS_PATH;
  delete env.DAGLENS_PATH;
  delete env.ELECTRON_RUN_AS_NODE;
}
