import { globSync } from "node:fs";
import { join } from "node:path";
import { Database } from "../../runner/store/database.ts";
import { migrations } from "../../runner/store/schema/migrations.ts";
import type { Project } from "../support/project.ts";

/** As another tool's would be, which take the code's keys when those are first worked out. */
export function recordBuilds(project: Project, builds: [asset: string, partition: string][]) {
  const store = new Database(
    globSync(join(project.dataFolder, "history-*.sqlite"))[0]!,
    migrations,
  );
  store.transaction(() => {
    for (const [asset, partition] of builds) {
      store.run("insert or ignore into partition_keys (partition) values (?)", partition);
      store.run(
        `replace into builds (asset, number, at, read_at, changed_at)
         select ?, number, 1, 1, 1 from partition_keys where partition = ?`,
        asset,
        partition,
      );
    }
  });
  store.close();
}
