import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../scripts/setup/checkout.ts";

const proseOf = (file: string) => readFileSync(file, "utf8").replaceAll(/^ *```.*?^ *```/gms, "");

/** As GitHub makes them from the headings. */
function anchorsOf(file: string) {
  return [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading!
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function isAlive(page: string, link: string) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test("each link leads to a file, and to a heading if it names one", () => {
  const links = globSync(["*.md", "docs/**/*.md"], { cwd: root }).flatMap((name) =>
    [...proseOf(join(root, name)).matchAll(/\]\((?!\w+:)([^)\s]+)\)/g)].map(([, link]) => ({
      name,
      link: link!,
    })),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter(({ name, link }) => !isAlive(join(root, name), link))).toEqual([]);
});
