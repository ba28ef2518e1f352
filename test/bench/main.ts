/**
 * Runs each `NAME.bench.ts` beside this file, or those named as arguments. Such a file exports
 * `measure(): Promise<Figure[]>`. A missed target is printed as one, and fails the command.
 */
import { globSync } from "node:fs";
import { availableParallelism } from "node:os";
import { run } from "../../scripts/setup/checkout.ts";
import { installTestEnvironment } from "../../scripts/setup/python.ts";
import type { Figure } from "./report.ts";

process.env.DAGSTER_DISABLE_TELEMETRY = "1";
installTestEnvironment("current.txt");
run(process.execPath, "scripts/build.ts");

const all = globSync("*.bench.ts", { cwd: import.meta.dirname }).map((file) => file.split(".")[0]);
// The soak takes longer than all the others together, so it runs only when it is named.
const usual = all.filter((name) => name !== "soak").sort();
const names = process.argv.length > 2 ? process.argv.slice(2) : usual;

console.log(`${availableParallelism()} cores, Node ${process.versions.node}`);
for (const name of names) {
  const { measure } = await import(`./${name}.bench.ts`);
  console.log(`\n${name}`);
  for (const figure of await measure()) print(figure);
}

function print({ name, value, unit, detail, target }: Figure) {
  let verdict = "";
  if (target) {
    const met = "atLeast" in target ? value >= target.atLeast : value <= target.atMost;
    const bound = "atLeast" in target ? `at least ${target.atLeast}` : `at most ${target.atMost}`;
    verdict = `  [${met ? "met" : "MISSED"}: ${bound}]`;
    if (!met) process.exitCode = 1;
  }
  console.log(`  ${name}: ${Number(value.toPrecision(3))} ${unit} (${detail})${verdict}`);
}
