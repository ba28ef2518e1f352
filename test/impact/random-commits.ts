/** Makes random commits, and compares the impact of each with what Dagster computes before and after. */
import * as fc from "fast-check";
import { expect } from "vitest";
import { project } from "../support/fixtures.ts";
import { edits, RandomProject } from "./random-project.ts";
import { Repository } from "./repository.ts";

// Each version runs in a fork of its own, so that Dagster is imported once.
const materializeEach = `
  import json, os, sys
  import dagster as dg

  def results(folder):
      sys.path.insert(0, folder)
      from definitions import defs
      quiet = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
      run = dg.materialize_to_memory(defs.assets, resources=defs.resources, run_config=quiet)
      return {each.key.path[0]: run.asset_value(each.key) for each in defs.assets}

  dg.materialize_to_memory([dg.asset(name="warm")(lambda: 0)])
  for folder in sys.argv[1:]:
      if os.fork() == 0:
          print(json.dumps(results(folder)), flush=True)
          os._exit(0)
      assert os.wait()[1] == 0`;

export async function checkRandomCommits(count: number, seed: number) {
  const model = new RandomProject();
  const it = project({}, { kind: Repository }) as Repository;
  const versions: string[] = [];
  let written: string[] = [];
  const write = () => {
    const [files, copy] = [model.files(), `../versions/${versions.length}`];
    it.remove(...written);
    written = Object.keys(files);
    for (const [name, text] of Object.entries(files))
      it.write({ [name]: text, [`${copy}/${name}`]: text });
    versions.push(`${it.root}/${copy}`);
  };
  write();
  it.branch();
  const commits = await fc.sample(fc.array(edits, { minLength: 1, maxLength: 3 }), {
    numRuns: count,
    seed,
  });
  const impacts = [];
  for (const commit of commits) {
    for (const edit of commit) model.apply(edit);
    write();
    it.commit();
    impacts.push(await it.impact("HEAD~1"));
  }

  const lines = (await it.script(materializeEach, ...versions)).split("\n");
  const results = lines.map((line) => JSON.parse(line) as Record<string, unknown>);
  let [different, spared] = [0, 0];
  for (const [index, impact] of impacts.entries()) {
    const [before, after] = [results[index]!, results[index + 1]!];
    const only = (one: object, other: object) => Object.keys(one).filter((key) => !(key in other));
    const kept = Object.keys(after).filter((key) => key in before);
    const other = kept.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
    const listed: string[] = [...impact.changed, ...impact.downstream];
    const missed = other.filter((key) => !listed.includes(key));
    expect({ ...impact, missed }, JSON.stringify(commits[index])).toMatchObject({
      added: only(after, before).sort(),
      removed: only(before, after).sort(),
      unknown: [],
      missed: [],
    });
    different += other.length;
    spared += kept.length - listed.length;
  }
  // Neither a project that never changes nor a list of everything would prove much.
  expect(different).toBeGreaterThan(count);
  expect(spared).toBeGreaterThan(count * 3);
}
