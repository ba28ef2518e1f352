/** `daglens impact` on a project of 1,000 files and 5,000 assets, beside `daglens check`. */
import { largeProject, moduleOf } from "../analysis/large-project.ts";
import { Repository } from "../impact/repository.ts";
import { median, milliseconds, seconds, type Figure } from "./report.ts";

const fileCount = 1_000;
const rounds = 5;

export async function measure(): Promise<Figure[]> {
  const project = new Repository(largeProject(fileCount)).branch();
  try {
    for (let index = 0; index < fileCount; index += 50)
      project.edit(moduleOf(index).path, "number * 2", "number * 3");
    const few = await beside(project, "20 files edited");
    project.edit("shop/shared.py", "path: str", 'path: str = "shop.db"');
    project.edit("shop/shared.py", "2025-01-01", "2024-01-01");
    return [few, await beside(project, "every asset affected")];
  } finally {
    await project.close();
  }
}

async function beside(project: Repository, what: string): Promise<Figure> {
  const [checks, impacts] = [[], []] as [number[], number[]];
  while (checks.length < rounds) {
    checks.push(await milliseconds(() => project.succeed("check")));
    impacts.push(await milliseconds(() => project.succeed("impact")));
  }
  return {
    name: `daglens impact with ${what}, against daglens check`,
    value: median(impacts) / median(checks),
    unit: "times the time",
    detail: `impact ${seconds(median(impacts))}, check ${seconds(median(checks))}`,
    target: { atMost: 2 },
  };
}
