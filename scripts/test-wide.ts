/** Sets up and runs test/wide, which is too heavy for `npm test`. Arguments go to vitest. */
import { actionlint, vitest } from "./checks.ts";
import { installBrokers, installCelery } from "./setup/brokers.ts";
import { run } from "./setup/checkout.ts";
import { installPostgres } from "./setup/postgres.ts";
import { installTestEnvironments } from "./setup/python.ts";
import { installWideEnvironments } from "./setup/wide-environments.ts";
import { installWine } from "./setup/wine.ts";
import { Tally } from "./tally.ts";

installTestEnvironments();
installWideEnvironments();
installPostgres();
installBrokers();
installCelery();
installWine();
run(process.execPath, "scripts/build.ts");

const tally = new Tally();
const given = process.argv.slice(2);
// With arguments, one of the two may have nothing to run.
const flags = given.length > 0 ? [...given, "--passWithNoTests"] : [];
await tally.run(actionlint(), vitest("wide", ...flags), vitest("pooled", ...flags));
tally.finish();
