/** Sets up and runs the tests that are too heavy for `npm test`. Arguments go to vitest. */
import { actionlint, playwright, vitest } from "./checks.ts";
import { installPostgres } from "./setup/postgres.ts";
import { setUpTests } from "./setup/tests.ts";
import { installWideEnvironments } from "./setup/wide-environments.ts";
import { installWine } from "./setup/wine.ts";
import { Tally } from "./tally.ts";

process.env.DAGLENS_VSIX = "daglens.vsix";

setUpTests();
installWideEnvironments();
installPostgres();
installWine();

const tally = new Tally();
const given = process.argv.slice(2);
// With arguments, one of the two may have nothing to run.
const flags = given.length > 0 ? [...given, "--passWithNoTests"] : [];
await tally.run(actionlint(), vitest("wide", ...flags), vitest("pooled", ...flags));
if (given.length === 0) await tally.run(playwright("wide-editor"));
tally.finish();
