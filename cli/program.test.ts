import { Command, type Argument, type Option } from "commander";
import { format, resolveConfig } from "prettier";
import { expect, test } from "vitest";
import { withConfigFlags } from "./flags/launch.ts";
import { withChoiceFlag, withLocationFlags, withPythonFlag } from "./flags/project.ts";
import { program } from "./program.ts";

const introduction = `# Command line

<!-- Generated from cli/commands by \`npm run generate\`. -->

[Getting started](getting-started.md) says how to install \`daglens\`. A flag that Dagster's own commands also have
is spelled the same, and means the same.

| Exit code | Means |
| --- | --- |
| 0 | Success |
| 1 | A run failed, or an error was found |
| 2 | The request was refused, and nothing ran |

With \`--json\`, standard output is one JSON document, and all else goes to standard error. A refused request
gives \`{"error": {"code", "message"}}\`.
`;

const help = program.createHelp();
const andList = new Intl.ListFormat("en-GB");
const projectOptions = withLocationFlags(new Command()).options;
const pythonOptions = withPythonFlag(new Command()).options;
const configOptions = withConfigFlags(new Command()).options;
const locationOptions = withChoiceFlag(new Command()).options;

/** Flags that many commands have. They are explained once, and each command only names them. */
const sharedFlags: Record<string, readonly Option[]> = {
  "the [project flags](#project-flags)": projectOptions,
  "the [config flags](#config-flags)": configOptions,
  "`--python`": pythonOptions,
  "`--location`": locationOptions,
  "`--json`": new Command().option("--json", "print JSON").options,
};

const sharedSections = `## Project flags

Without \`-f\` or \`-m\`, the project is [discovered](analysis.md#finding-code-locations).

${table([], projectOptions)}
Many commands also take these:

${table([], [...pythonOptions, ...locationOptions])}
## Config flags

${table([], configOptions)}`;

function table(operands: readonly Argument[], options: readonly Option[]): string {
  const rows = [
    ...operands.map((it) => [it.name() + (it.variadic ? "…" : ""), help.argumentDescription(it)]),
    ...options.map((it) => [it.flags, help.optionDescription(it)]),
  ].map(([term, meaning]) => `| \`${term}\` | ${meaning!.replaceAll(/[|*]/g, "\\$&")} |\n`);
  return rows.length > 0 ? `| Argument | Meaning |\n| --- | --- |\n${rows.join("")}` : "";
}

const isIn = (options: readonly Option[]) => (option: Option) =>
  options.some((it) => it.flags === option.flags && it.description === option.description);

/** For a command with subcommands, those that all of them have. */
function sharedBy({ commands, options }: Command): string[] {
  const lists = commands.length > 0 ? commands.map((inner) => inner.options) : [options];
  return Object.keys(sharedFlags).filter((name) =>
    lists.every((list) => sharedFlags[name].every(isIn(list))),
  );
}

function describe(command: Command, parent: string, alreadySaid: string[] = []): string[] {
  const name = `${parent} ${command.name()}`;
  const shared = sharedBy(command);
  const isShared = isIn(shared.flatMap((each) => sharedFlags[each]));
  const own = command.options.filter((it) => !isShared(it));
  const unsaid = shared.filter((each) => !alreadySaid.includes(each));
  const subject = command.commands.length > 0 ? "Each subcommand" : "It";
  const verb = alreadySaid.length > 0 ? "also takes" : "takes";
  const sentences = [
    `${command.description().replace(/^./, (first) => first.toUpperCase())}.`,
    ...command.commands.slice(0, 1).map((first) => `The default is \`${first.name()}\`.`),
    ...(unsaid.length > 0 ? [`${subject} ${verb} ${andList.format(unsaid)}.`] : []),
  ];
  const heading = command.parent === program ? "##" : "###";
  return [
    `${heading} ${name}\n\n${sentences.join(" ")}\n\n${table(command.registeredArguments, own)}`,
    ...command.commands.flatMap((inner) => describe(inner, name, shared)),
  ];
}

test("docs/cli.md lists every command and flag; `npm run generate` rewrites it", async () => {
  const sections = program.commands.flatMap((command) => describe(command, "daglens"));
  const options = { ...(await resolveConfig("docs/cli.md")), parser: "markdown" };
  const page = await format([introduction, sharedSections, ...sections].join("\n"), options);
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
