import type { Command } from "commander";
import { maxRowsInPage } from "../../common/model/table-page.ts";
import { wholeNumber } from "../flags/numbers.ts";
import { withChoiceFlag, withProjectFlags } from "../flags/project.ts";
import { onDemand } from "./on-demand.ts";

const action = onDemand(() => import("../preview/show.ts"));
const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addPreviewCommand(program: Command): void {
  const command = program
    .command("preview")
    .description("show the rows of an asset's value")
    .argument("<asset>", "the asset's key")
    .option("--partition <key>", "this partition; the one built last by default")
    .option("-n, --limit <count>", "how many rows", wholeNumber(0, maxRowsInPage), 20)
    .option("--offset <count>", "skip this many rows", wholeNumber(0, 1e12))
    .option("--sort <column>", "such as price or price:desc; may be repeated", repeated)
    .option("--filter <test>", "such as 'price>=10' or 'city~ro'; may be repeated", repeated)
    .option("--search <text>", "only rows with this text in some cell")
    .option("--columns <names>", "only these columns, separated by commas", repeated)
    .option("--profile", "also show each column's nulls, distinct values, range and histogram")
    .option("--json", "print JSON");
  withChoiceFlag(withProjectFlags(command)).action(action("showPreview"));
}
