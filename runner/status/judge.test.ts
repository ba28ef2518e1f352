import { expect, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { CodeKey, type CodePart } from "../../common/model/code-key.ts";
import type { Asset } from "../../common/model/graph.ts";
import { explainOutdated } from "../../common/model/outdated.ts";
import type { Basis } from "../store/basis-table.ts";
import { History } from "../store/history.ts";
import { Judge } from "./judge.ts";

const key = (name: string) => name as AssetKey;

/** A store in which each build takes one tick of a clock. */
function shop(graph: Record<string, string[]>) {
  const history = new History(":memory:");
  let now = 10;
  const build = (name: string, options: Partial<Basis> & { digest?: string } = {}) => {
    const { digest, ...rest } = options;
    const inputs = graph[name]!.map(key);
    const code = { state: "known", hash: "" } as const;
    const basis = history.bases.add({ code, op: name, inputs, loads: inputs, ...rest });
    history.builds.record(key(name), "", { readAt: (now += 10), at: (now += 10), basis, digest });
    return now;
  };
  const reason = (name: string) => {
    const assets = Object.entries(graph).map(([name, deps]) => ({ key: name, deps }) as Asset);
    const definitions = new Map(assets.map((asset) => [asset.key, { asset }]));
    const outdated = new Judge(history, definitions, () => undefined).outdated(key(name));
    return outdated && explainOutdated(outdated);
  };
  return { history, build, reason };
}

test("an equal digest keeps fresh the children that load the value, and no others", () => {
  const { build, reason } = shop({ raw: [], loaded: ["raw"], tied: ["raw"] });
  build("raw", { digest: "a" });
  build("loaded");
  build("tied", { loads: [] });
  build("raw", { digest: "a" });
  expect([reason("loaded"), reason("tied")]).toEqual([undefined, "raw is newer"]);
  build("raw", { digest: "b" });
  build("raw", { digest: "b" });
  expect(reason("loaded")).toBe("raw is newer");
});

test("an equal file shows equal data only if the last build wrote it", () => {
  const { history, build, reason } = shop({ raw: [], total: ["raw"] });
  const rebuild = (at: number, sameAsStoredAt: number) =>
    history.builds.record(key("raw"), "", { at, digest: "a", sameAsStoredAt });
  const first = build("raw");
  rebuild(build("total") + 1, first - 5);
  expect(reason("total")).toBeUndefined();
  build("raw");
  rebuild(build("total") + 1, first - 5);
  expect(reason("total")).toBe("raw is newer");
});

test("another tool's build between two equal ones is a change, however late it is heard of", () => {
  const { history, build, reason } = shop({ raw: [], total: ["raw"] });
  const first = build("raw", { digest: "a" });
  build("total");
  build("raw", { digest: "a" });
  history.builds.record(key("raw"), "", { at: first - 1 });
  expect(reason("total")).toBeUndefined();
  history.builds.record(key("raw"), "", { at: first + 1 });
  expect(reason("total")).toBe("raw is newer");
});

test("an input that was added or removed is named", () => {
  const { build, reason } = shop({ raw: [], gained: ["raw"], lost: [] });
  build("gained", { inputs: [] });
  build("lost", { inputs: [key("raw")] });
  expect([reason("gained"), reason("lost")]).toEqual([
    "raw is a new input",
    "raw is no longer an input",
  ]);
});

test("the end of a long chain names where the trouble starts", () => {
  const names = Array.from({ length: 12_000 }, (_, at) => `a${at}`);
  const { build, reason } = shop(
    Object.fromEntries(names.map((name, at) => [name, at > 0 ? [`a${at - 1}`] : []])),
  );
  for (const name of names) build(name, name === "a1" ? { inputs: [] } : {});
  expect(reason("a11999")).toBe("a1 is outdated (a0 is a new input)");
});

test("a rebuild outdates its readers, and nothing below them", () => {
  const { build, reason } = shop({ raw: [], orders: ["raw"], report: ["orders"] });
  for (const name of ["raw", "orders", "report", "raw"]) build(name);
  expect([reason("orders"), reason("report")]).toEqual(["raw is newer", undefined]);
});

test("keys share their parts in the store, and go with the last build that had them", () => {
  const { history, build } = shop({ raw: [] });
  const part = (name: string): CodePart => ({
    file: "a.py",
    name,
    kind: "helper",
    line: 0,
    hash: name,
  });
  const helper = new CodeKey("helper", true, [], [new CodeKey("helper", false, [part("helper")])]);
  const names = () =>
    history.database.documents<CodePart>("select json from code_parts").map(({ name }) => name);
  for (const name of ["old", "new"])
    build("raw", { code: history.bases.addKey(new CodeKey(name, false, [part(name)], [helper])) });
  expect(names().sort()).toEqual(["helper", "new", "old"]);
  history.bases.forgetUnused();
  expect(names().sort()).toEqual(["helper", "new"]);
  expect(history.bases.key("new").parts).toEqual([part("new"), part("helper")]);
});
