/** The work of `daglens preview`. */
import { previewPage, type PreviewQuery } from "../../app/preview/preview.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { ChoiceFlags, LocationFlags, PythonFlags } from "../flags/project.ts";
import { oneLocation } from "../locations.ts";
import { runtimeFor, withRunner } from "../runner.ts";
import { printJson } from "../terminal/print.ts";
import { cellLength, formatPreview } from "./text.ts";

type Flags = LocationFlags & ChoiceFlags & PythonFlags & PreviewQuery;

export async function showPreview(
  asset: AssetKey,
  flags: Flags & { partition?: string; json?: boolean },
): Promise<void> {
  const location = await oneLocation(flags, { kind: "asset", name: asset });
  const runtime = await runtimeFor(location, flags);
  const request = { runtime, location, asset, partition: flags.partition };
  const page = await withRunner(location.root, ({ calls }) =>
    previewPage(calls, request, flags.json ? flags : { ...flags, cellLength }),
  );
  if (flags.json) printJson(page);
  else
    console.log(formatPreview(page, (process.stdout.isTTY && process.stdout.columns) || Infinity));
}
