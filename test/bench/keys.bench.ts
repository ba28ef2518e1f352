/** Code keys at 5,000 assets: how soon they follow an edit, and what they cost a diagnostic. */
import { setTimeout as sleep } from "node:timers/promises";
import { largeProject, moduleOf } from "../analysis/large-project.ts";
import { LspClient } from "../analysis/lsp-client.ts";
import { Project } from "../support/project.ts";
import { median, milliseconds, percentile, type Figure } from "./report.ts";

const rounds = 30;
// The server starts on the keys after a pause of this length.
const pauseMs = 150;

export async function measure(): Promise<Figure[]> {
  const project = new Project(largeProject(1_000));
  const client = new LspClient(project.root);
  const graph = client.next("daglens/locations");
  const keys = client.next("daglens/codeKeys");
  await client.initialize();
  await graph;
  const first = await milliseconds(() => keys);

  const [atRest, meanwhile, toKeys]: [number[], number[], number[]] = [[], [], []];
  for (let round = 0; round < rounds; round++) {
    const index = 1 + round * 31;
    const { path, text } = moduleOf(index);
    const edited = text.replace("number * 2", "number * 3");
    const shownAfter = (changed: string, hasMistake: boolean) => {
      const shown = client.next<{ uri: string; diagnostics: unknown[] }>(
        "textDocument/publishDiagnostics",
        ({ uri, diagnostics }) => uri === client.uri(path) && diagnostics.length > 0 === hasMistake,
      );
      return milliseconds(() => Promise.all([client.change(path, changed), shown]));
    };
    await client.open(path, text);
    atRest.push(await shownAfter(text.replace(`Limits, raw_`, `Limits, rwa_`), true));
    // The next edit arrives at one moment or another of the work on the keys.
    await sleep(pauseMs + round * 8);
    const sent = client.next("daglens/codeKeys");
    meanwhile.push(await shownAfter(edited, false));
    toKeys.push(await milliseconds(() => sent));
  }
  await client.close();
  await project.close();
  return [
    ...Object.entries({ "with the keys sent": atRest, "during work on the keys": meanwhile }).map(
      ([when, times]) => ({
        name: `an edit to its diagnostic, ${when}`,
        value: median(times),
        unit: "ms",
        detail: `median of ${rounds}; 95th percentile ${percentile(times, 0.95).toFixed(0)} ms`,
        target: { atMost: 50 },
      }),
    ),
    {
      name: "a diagnostic to the new keys",
      value: median(toKeys),
      unit: "ms",
      detail: `with the pause of ${pauseMs} ms; the first keys take ${first.toFixed(0)} ms`,
    },
  ];
}
