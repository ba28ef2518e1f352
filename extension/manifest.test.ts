import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "prettier";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };

const { commands, configuration, menus, views, keybindings } = manifest.contributes;

test("every command in the manifest has a handler", () => {
  const source = globSync("**/*.ts", { cwd: import.meta.dirname })
    .map((file) => readFileSync(join(import.meta.dirname, file), "utf8"))
    .join("");
  expect(commands.filter(({ command }) => !source.includes(`"${command}":`))).toEqual([]);
});

test("without a Dagster project, nothing shows but the ways to get one", () => {
  const setup = ["daglens.doctor", "daglens.getStarted"];
  const palette = commands
    .filter(({ command }) => !setup.includes(command))
    .map(
      ({ command }) =>
        menus.commandPalette.find((entry) => entry.command === command) ?? { command },
    );
  for (const entry of [...palette, ...views.daglens]) {
    expect(entry).toMatchObject({ when: expect.stringMatching(/^(false|daglens\.hasProject)/) });
  }
  // A key must not be lost while the folder is being searched, and is given up after that.
  expect(keybindings.map(({ when }) => when)).toEqual([
    "daglens.hasProject || resourceLangId == python && !daglens.lacksDagster",
  ]);
});

test("docs/settings.md is current", async () => {
  const rows = Object.entries(configuration.properties).map(
    ([name, setting]) =>
      `| \`${name}\` | \`${JSON.stringify(setting.default)}\` | ${setting.markdownDescription} |`,
  );
  const restricted = manifest.capabilities.untrustedWorkspaces.restrictedConfigurations;
  const page = `# Settings

<!-- Generated from package.json by \`npm run generate\`. -->

Each setting can differ from one workspace folder to the next. An untrusted folder cannot set ${restricted.map((name) => `\`${name}\``).join(" or ")}.

| Setting | Default | Meaning |
| --- | --- | --- |
${rows.join("\n")}
`;
  await expect(await format(page, { parser: "markdown" })).toMatchFileSnapshot(
    "../docs/settings.md",
  );
});
