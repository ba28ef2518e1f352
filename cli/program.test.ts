import { Command, type Argument, type Option } from "commander";
import { format, resolveConfig } from "prettier";
import { expect, test } from "vitest";
import { withProjectFlags } from "./flags/project.ts";
import { program } from "./program.ts";

const introduction = `# Command line

<!-- Generated from cli/commands by \`npm run generate\`. -->

[Getting started](getting-started.md) says how to install \`daglens\`. Flags that Dagster's own commands have keep
their spelling and meaning.

| Exit code | Means |
| --- | --- |
| 0 | Success |
| 1 | A run failed, or an error was found |
| 2 | The request was refused, and nothing ran |

With \`--json\`, standard output is one JSON document, and all else goes to standard error. A refused request
gives \`{"error": {"code", "message"}}\`.
`;

const help = program.createHelp();
const projectOptions = withProjectFlags(new Command()).options;
const projectSection = `## Project flags

Without \`-f\` or \`-m\`, the project is [discovered](analysis.md#finding-code-locations).

${table([], projectOptions)}`;

function table(operands: readonly Argument[], options: readonly Option[]): string {
  const rows = [
    ...operands.map((it) => [it.name() + (it.variadic ? "…" : ""), help.argumentDescription(it)]),
    ...options.map((it) => [it.flags, help.optionDescription(it)]),
  ].map(([term, meaning]) => `| \`${term}\` | ${meaning!.replaceAll(/[|*]/g, "\\$&")} |\n`);
  return rows.length > 0 ? `| Argument | Meaning |\n| --- | --- |\n${rows.join("")}` : "";
}

function describe(command: Command, parent: string): string[] {
  const name = `${parent} ${command.name()}`;
  const own = command.options.filter((it) => !projectOptions.some(({ long }) => long === it.long));
  const hasProject = command.options.length - own.length === projectOptions.length;
  const sentences = [
    `${command.description().replace(/^./, (first) => first.toUpperCase())}.`,
    ...command.commands.slice(0, 1).map((first) => `The default is \`${first.name()}\`.`),
    ...(hasProject ? ["It takes the [project flags](#project-flags)."] : []),
  ];
  const rows = table(command.registeredArguments, hasProject ? own : command.options);
  return [
    `## ${name}\n\n${sentences.join(" ")}\n\n${rows}`,
    ...command.commands.flatMap((inner) => describe(inner, name)),
  ];
}

test("docs/cli.md lists every command and flag; `npm run generate` rewrites it", async () => {
  const sections = program.commands.flatMap((command) => describe(command, "daglens"));
  const options = { ...(await resolveConfig("docs/cli.md")), parser: "markdown" };
  const page = await format([introduction, projectSection, ...sections].join("\n"), options);
  await expect(page).toMatchFileSnapshot("../docs/cli.md");
});

test.each([
  ["runs shw", "(Did you mean show?)"],
  ["schedule strat nightly", "(Did you mean start?)"],
  ["backfill lst --json", "(Did you mean list?)"],
  ["backfill --help", "--from <key>"],
])("daglens %s says %s", async (words, advice) => {
  let said = "";
  const write = (text: string) => (said += text);
  for (const command of program.commands)
    command.configureOutput({ writeOut: write, writeErr: write });
  await expect(program.parseAsync(words.split(" "), { from: "user" })).rejects.toThrow();
  expect(said).toContain(advice);
});

test.each([
  ["materialize", "Name the assets"],
  ["materialize orders -d nowhere", "is not a folder"],
  ["status orders -d nowhere", "is not a folder"],
  ["backfill orders", "Say which partitions to run for orders"],
  ["backfill lost --all -d nowhere", "is not a folder"],
  ["runs retry --from=", "--from is empty"],
  ["run nightly -j weekly", "Name one job"],
])("daglens %s is parsed, and then refused with: %s", async (words, cause) => {
  await expect(program.parseAsync(words.split(" "), { from: "user" })).rejects.toThrow(cause);
});
