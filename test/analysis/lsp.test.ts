import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { CodeLens } from "vscode-languageserver";
import { assetKey } from "../../common/model/asset-key.ts";
import {
  codeChanges,
  codeKeyOf,
  describeCodeChange,
  unpackCodeKeys,
} from "../../common/model/code-key.ts";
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

test("an editor gets code keys that follow its edits, and files of any type", async () => {
  const body = 'open("rates.csv").read(), open("logo.png", "rb").read()';
  const shop = project({ "definitions.py": text.replace("...", body), "rates.csv": "1" });
  writeFileSync(join(shop.root, "logo.png"), Buffer.from([0xfe]));
  const client = new LspClient(shop.root);
  const keyAfter = async (act: () => Promise<unknown>) => {
    const sent = client.next<ServerNotifications["daglens/codeKeys"]>("daglens/codeKeys");
    await act();
    return codeKeyOf(unpackCodeKeys((await sent).keys), assetKey(["orders"]));
  };
  let last = await keyAfter(() => client.initialize());
  const reasonsAfter = async (act: () => Promise<unknown>) =>
    codeChanges(last, (last = await keyAfter(act))).map(describeCodeChange);
  const save = (name: string, bytes: Buffer) => () => {
    writeFileSync(join(shop.root, name), bytes);
    const changes = [{ uri: client.uri(name), type: 2 }];
    return client.connection.sendNotification("workspace/didChangeWatchedFiles", { changes });
  };

  expect(await reasonsAfter(save("rates.csv", Buffer.from("2")))).toEqual(["rates.csv was edited"]);
  expect(await reasonsAfter(save("logo.png", Buffer.from([0xff])))).toEqual([
    "logo.png was edited",
  ]);
  expect(
    await reasonsAfter(() => client.open("definitions.py", text.replace("...", `${body}, 1`))),
  ).toEqual(["definitions.py: orders was edited"]);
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
