/** The parts of a runner that its features are built on. */
import type { Project } from "./project/project.ts";
import type { Launcher } from "./runs/launcher.ts";
import type { Lifetime } from "./server/lifetime.ts";
import type { Tables } from "./tables/tables.ts";

export interface Runner {
  project: Project;
  launcher: Launcher;
  lifetime: Lifetime;
  tables: Tables;
}
