import type { Command } from "commander";
import { format, resolveConfig } from "prettier";
import { expect, test } from "vitest";
import { program } from "./program.ts";

const introduction = `# Command line

<!-- Generated from cli/commands by \`npm run generate\`. -->

[Getting started](getting-started.md) says how to install \`daglens\`. Flags that Dagster's own commands have keep
their spelling and meaning. Without \`-f\` or \`-m\`, the project is [discovered](analysis.md).

| Exit code | Means |
| --- | --- |
| 0 | Success |
| 1 | A run failed, or an error was found |
| 2 | The request was refused, and nothing ran |
`;

function describe(command: Command, parent: string): string[] {
  const name = `${parent} ${command.name()}`;
  const help = command.createHelp();
  const rows = [
    ...command.registeredArguments.map((it) => [it.name(), help.argumentDescription(it)]),
    ...command.options.map((it) => [it.flags, help.optionDescription(it)]),
  ].map(([term, meaning]) => `| \`${term}\` | ${meaning!.replaceAll(/[|*]/g, "\\$&")} |`);
  const table = rows.length > 0 ? ["| Argument | Meaning |", "| --- | --- |", ...rows] : [];
  const summary = command.description().replace(/^./, (first) => first.toUpperCase());
  return [
    `## ${name}\n\n${summary}.\n\n${table.join("\n")}\n`,
    ...command.commands.flatMap((inner) => describe(inner, name)),
  ];
}

test("docs/cli.md lists every command and flag; `npm run generate` rewrites it", async () => {
  const sections = program.commands.flatMap((command) => describe(command, "daglens"));
  const options = { ...(await resolveConfig("docs/cli.md")), parser: "markdown" };
  const page = await format([introduction, ...sections].join("\n"), options);
  await expect(page).toMatchFileSnapshot("../docs/cli.md");
});

test.each([
  ["runs shw", "(Did you mean show?)"],
  ["schedule strat nightly", "(Did you mean start?)"],
  ["backfill --help", "--from <key>"],
])("daglens %s says %s", async (words, advice) => {
  let said = "";
  const write = (text: string) => (said += text);
  for (const command of program.commands)
    command.configureOutput({ writeOut: write, writeErr: write });
  await expect(program.parseAsync(words.split(" "), { from: "user" })).rejects.toThrow();
  expect(said).toContain(advice);
});
