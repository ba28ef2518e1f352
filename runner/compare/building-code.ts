/** Finds the code that built a value, so that no edit saved since is run to load it. */
import { relative } from "node:path";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import type { Project } from "../project/project.ts";
import { likelySources } from "../provenance/capture.ts";
import type { FrozenImport } from "../python/supply.ts";
import type { LaunchedCode } from "../runs/launch.ts";
import type { Run } from "../runs/run.ts";
import type { LoadingCode } from "../tables/loaders.ts";

const runsAtImport = /\.py$|[\\/](defs|component)\.ya?ml$/;

export class BuildingCode {
  private readonly project: Project;
  private readonly site: Site;
  private readonly run: Run;
  private readonly launched: LaunchedCode;
  private readonly byTime = new Map<number, LoadingCode>();
  private frozen?: Promise<FrozenImport | undefined>;

  constructor(project: Project, site: Site, run: Run, launched: LaunchedCode) {
    this.project = project;
    this.site = site;
    this.run = run;
    this.launched = launched;
  }

  /** Sets the launch's import aside, before other work has it follow an edit. */
  freeze(): void {
    const { capture, kept } = this.launched;
    this.frozen ??= kept?.freeze?.().then(
      async (frozen) => {
        if ((await this.editSince(capture.at)) === undefined) return frozen;
        frozen.release();
        return undefined;
      },
      () => undefined,
    );
  }

  release(): void {
    void this.frozen?.then((frozen) => frozen?.release());
  }

  of(asset: AssetKey): LoadingCode {
    const anew = this.run.importedAnew?.get(asset);
    const since = anew ?? this.launched.capture.at;
    const code = this.byTime.get(since) ?? {
      since,
      lend: async (use) => {
        const frozen = anew === undefined ? await this.frozen : undefined;
        return frozen ? frozen.lend(use) : this.lendIfUnedited(since, use);
      },
    };
    this.byTime.set(since, code);
    return code;
  }

  private async lendIfUnedited(
    since: number,
    use: Parameters<LoadingCode["lend"]>[0],
  ): Promise<void> {
    const refuseEdit = async (): Promise<void> => {
      const file = await this.editSince(since);
      if (file !== undefined)
        throw refusal("edited-since-build", { file: relative(this.site.location.root, file) });
    };
    await refuseEdit();
    return this.project.withDefinitions(this.site, async (definitions) => {
      // The import may have been slow enough for an edit to get into it.
      await refuseEdit();
      return use(definitions);
    });
  }

  /** The analyser is slow to start, so it is asked only whether an edited file is part of the code. */
  private async editSince(time: number): Promise<string | undefined> {
    const { location } = this.site;
    const { edited, lost } = this.launched.capture.since(time, likelySources(location.root));
    const files = edited.filter((file) => runsAtImport.test(file));
    const read = files.length > 0 ? await this.project.provenance.filesRead(location) : [];
    return (
      files.find((file) => read?.includes(file) ?? true) ??
      lost.find((file) => runsAtImport.test(file))
    );
  }
}
