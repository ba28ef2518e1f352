import type { Command } from "commander";
import { expect, test } from "vitest";
import { program } from "./program.ts";

/** They go on until they are stopped, and have no result. */
const servers = ["lsp", "mcp", "serve", "worker"];

function leaves(command: Command, words: string[] = []): [string, Command][] {
  if (command.commands.length === 0) return [[words.join(" "), command]];
  return command.commands.flatMap((inner) => leaves(inner, [...words, inner.name()]));
}

test("every command but the servers takes --json", () => {
  const lacking = leaves(program).filter(
    ([, { options }]) => !options.some(({ long }) => long === "--json"),
  );
  expect(lacking.map(([name]) => name).sort()).toEqual(servers);
});
