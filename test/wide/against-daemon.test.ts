import { testAgainstDaemon } from "../automation/against-daemon.ts";

for (const environment of [
  "dagster-1.9",
  "dagster-1.10",
  "dagster-1.11",
  "dagster-1.12",
  "current",
])
  testAgainstDaemon({ environment, seed: 2, graphs: 25, ticks: 8 });
