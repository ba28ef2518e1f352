/** A git checkout that changes 200 files at once, under a language server and a warm runner. */
import { execFileSync } from "node:child_process";
import { statSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import {
  FileChangeType,
  type CodeLens,
  type PublishDiagnosticsParams,
} from "vscode-languageserver";
import type { ServerNotifications } from "../../common/protocol/language-server.ts";
import { LspClient } from "../analysis/lsp-client.ts";
import { project } from "../support/fixtures.ts";

type Locations = ServerNotifications["daglens/locations"];

const definitions = `import dagster as dg
import tables

defs = dg.Definitions(assets=dg.load_assets_from_package_module(tables))
`;

/** Each table reads the one before it, so a half-read checkout would be full of errors. */
function branch(name: "old" | "new", numbers: number[], misnamed: number) {
  const files = numbers.map((number, index) => {
    const input = index === 0 ? "" : `${name}_${numbers[index - 1]}`;
    const text = `import dagster as dg

@dg.asset(name="${name}_${number}"${number === misnamed ? ', group_name="no spaces"' : ""})
def table(${input}):
    open("out.txt", "a").write("${name}\\n")
`;
    return [`tables/table_${number}.py`, text] as const;
  });
  return Object.fromEntries(files);
}

const range = (from: number, to: number) => Array.from({ length: to - from }, (_, n) => from + n);

// The checkout changes 160 files, deletes 20 and adds 20.
const before = branch("old", range(0, 180), 170);
const after = branch("new", range(0, 160).concat(range(180, 200)), 190);

test("the graph, diagnostics, lenses and the next run all follow, in one go", async () => {
  const shop = project({ "definitions.py": definitions, "tables/__init__.py": "", ...after });
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: shop.root,
      env: shop.env,
      encoding: "utf8",
    });
  const commit = () => git("add", "--all") + git("commit", "--quiet", "--message=Tables");
  git("init", "--quiet", "--initial-branch=new");
  commit();
  git("checkout", "--quiet", "-b", "old");
  shop.remove(...Object.keys(after));
  shop.write(before);
  commit();

  const client = new LspClient(shop.root);
  const published = () =>
    (client.received.get("textDocument/publishDiagnostics") as PublishDiagnosticsParams[]).map(
      ({ uri, diagnostics }) => [basename(uri), ...diagnostics.map(({ code }) => code)],
    );
  await Promise.all([client.next("daglens/locations"), client.initialize()]);
  expect(published()).toEqual([["table_170.py", "invalid-name"]]);
  client.received.clear();

  // Python leaves bytecode behind, which it trusts while a file has the same size and second.
  const first = join(shop.root, "tables/table_0.py");
  const { atime, mtime } = statSync(first);
  await shop.runPython("-m", "py_compile", first);
  shop.edit("tables/table_170.py", "no spaces", "mended");
  await shop.run("old_0");

  git("checkout", "--quiet", "--force", "new");
  utimesSync(first, atime, mtime);
  const { Created, Changed, Deleted } = FileChangeType;
  const changes = Object.keys({ ...before, ...after }).map((file) => ({
    uri: client.uri(file),
    type: file in before ? (file in after ? Changed : Deleted) : Created,
  }));
  expect(changes).toHaveLength(200);
  const analysed = client.next<Locations>("daglens/locations");
  // A watcher tells of a checkout in several batches.
  for (const batch of [changes.slice(0, 70), changes.slice(70, 170), changes.slice(170)]) {
    await client.connection.sendNotification("workspace/didChangeWatchedFiles", { changes: batch });
  }

  const keys = (await analysed).locations.flatMap(({ graph }) =>
    graph.assets.map(({ key }) => key),
  );
  expect(keys.sort()).toEqual(
    Object.keys(after)
      .map((file) => `new_${/\d+/.exec(file)}`)
      .sort(),
  );
  const [lens] = await client.request<CodeLens[]>("codeLens", "tables/table_199.py");
  expect(lens?.command?.arguments).toMatchObject([{ selection: { keys: ["new_199"] } }]);
  expect(published().sort()).toEqual([["table_170.py"], ["table_190.py", "invalid-name"]]);
  expect(client.received.get("daglens/locations")).toHaveLength(1);
  await client.close();

  shop.edit("tables/table_190.py", "no spaces", "mended");
  await shop.run("new_0");
  expect(shop.notes()).toEqual(["old", "new"]);
});
