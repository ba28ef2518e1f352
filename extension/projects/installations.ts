/** The environments that are being installed. Work in such a folder waits, as it has no Dagster yet. */
import { isInside } from "../../common/project/paths.ts";

const byFolder = new Map<string, Promise<unknown>>();

export function isInstalling(folder: string): boolean {
  return byFolder.has(folder);
}

export async function holdBackDuring(folder: string, installation: Promise<void>): Promise<void> {
  byFolder.set(folder, installation);
  await installation.finally(() => byFolder.delete(folder));
}

export async function afterInstallations(root: string): Promise<void> {
  const around = [...byFolder].filter(([folder]) => isInside(folder, root));
  await Promise.allSettled(around.map(([, installation]) => installation));
}
