import { expect, test } from "vitest";
import type { CodeLens } from "vscode-languageserver";
import type { ServerNotifications } from "../../common/protocol/language-server.ts";
import { project } from "../support/fixtures.ts";
import { largeProject } from "./large-project.ts";
import { LspClient } from "./lsp-client.ts";

type Locations = ServerNotifications["daglens/locations"];

const file = "données 😀/definitions.py";
const text = "import dagster as dg\n\n@dg.asset\ndef orders(): ...\n";

test("an editor gets lenses and graphs that follow its edits and the disk", async () => {
  const shop = project({ [file]: text });
  const client = new LspClient(shop.root);
  const keysAfter = async (act: () => Promise<unknown>) => {
    const [{ locations }] = await Promise.all([client.next<Locations>("daglens/locations"), act()]);
    return locations.map(({ graph, brokenAssets }) => ({
      keys: graph.assets.map(({ key }) => key),
      brokenAssets,
    }));
  };

  expect(await keysAfter(() => client.initialize())).toEqual([
    { keys: ["orders"], brokenAssets: [] },
  ]);
  await client.open(file, text);
  const [lens] = await client.request<CodeLens[]>("codeLens", file);
  expect(lens).toMatchObject({
    range: { start: { line: 2 } },
    command: { command: "daglens.launch", arguments: [{ selection: { keys: ["orders"] } }] },
  });

  expect(await keysAfter(() => client.change(file, text.replace("orders", "sales")))).toEqual([
    { keys: ["sales"], brokenAssets: [] },
  ]);
  expect(await keysAfter(() => client.change(file, text.replace("orders()", "sales(")))).toEqual([
    { keys: ["sales"], brokenAssets: ["sales"] },
  ]);

  shop.write({ "other/definitions.py": `${text}defs = dg.Definitions(assets=[orders])\n` });
  const changes = [{ uri: client.uri("other/definitions.py"), type: 1 }];
  const found = await keysAfter(() =>
    client.connection.sendNotification("workspace/didChangeWatchedFiles", { changes }),
  );
  expect(found.flatMap(({ keys }) => keys).sort()).toEqual(["orders", "sales"]);
  expect(await client.close()).toBe(0);
});

test("a checkout that is reported file by file ends right", async () => {
  const files = largeProject(200);
  const shop = project(files);
  const client = new LspClient(shop.root);
  await Promise.all([client.next("daglens/locations"), client.initialize()]);

  const moved = Object.entries(files).map(([path, text]) => [
    path,
    text.replaceAll("raw_", "new_"),
  ]);
  shop.write({ ...Object.fromEntries(moved), "shop/assets/late.py": text });
  const changed = client.next<Locations>("daglens/locations", ({ locations }) => {
    const keys = locations[0]!.graph.assets.map(({ key }) => key);
    return keys.length === 1_001 && !keys.some((key) => key.startsWith("raw_"));
  });
  for (const path of [...Object.keys(files), "shop/assets/late.py"]) {
    const changes = [{ uri: client.uri(path), type: 2 }];
    void client.connection.sendNotification("workspace/didChangeWatchedFiles", { changes });
  }
  await changed;
  expect(client.received.get("textDocument/publishDiagnostics")).toBeUndefined();
  await client.close();
});
