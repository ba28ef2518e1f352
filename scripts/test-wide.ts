/** Sets up and runs test/wide, which is too heavy for `npm test`. Arguments go to vitest. */
import { vitest } from "./checks.ts";
import { run } from "./setup/checkout.ts";
import { installPostgres } from "./setup/postgres.ts";
import { installTestEnvironment } from "./setup/python.ts";
import { installWideEnvironments } from "./setup/wide-environments.ts";
import { installWine } from "./setup/wine.ts";
import { Tally } from "./tally.ts";

installTestEnvironment("current.txt");
installWideEnvironments();
installPostgres();
installWine();
run(process.execPath, "scripts/build.ts", "cli", "runner");

const tally = new Tally();
await tally.run(vitest("wide", ...process.argv.slice(2)));
tally.finish();
