/** Asset checks in the Testing view. They run from there, and show the results of any run. */
import * as vscode from "vscode";
import { followRun } from "../../app/runs/follow.ts";
import type { CheckResult } from "../../common/model/asset-status.ts";
import { describeResult, verdictOf } from "../../common/model/check-verdicts.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { Check } from "../../common/model/graph.ts";
import { errorHeadline } from "../../common/model/python-error.ts";
import type { Span } from "../../common/model/span.ts";
import type { AnalysedLocation } from "../../common/protocol/language-server.ts";
import { describeProblem } from "../../common/protocol/problem.ts";
import type { Services } from "../services.ts";
import { uriOf } from "../workbench/files.ts";
import { Owner } from "../workbench/owner.ts";

interface Test {
  item: vscode.TestItem;
  location: CodeLocation;
  check: Check;
}

export class Checks extends Owner {
  private readonly services: Services;
  /** Made when the first check is found, since it puts the Testing icon in the activity bar. */
  private controller: vscode.TestController | undefined;
  private tests: Test[] = [];
  private listed = "";
  /** By item id. VS Code never frees a test run, so a verdict that is on show is not sent again. */
  private readonly shown = new Map<string, { at?: number; verdict?: string }>();
  private readonly running = new Set<string>();

  constructor(services: Services) {
    super();
    this.services = services;
    this.own(services.analysis.onChanged((locations) => this.list(locations)));
    this.own(services.projects.onStatusesChanged(() => this.showNewResults()));
  }

  private list(locations: AnalysedLocation[]): void {
    const checked = locations.filter(({ graph }) => graph.checks.length > 0);
    const listing = JSON.stringify(checked.map(({ location, graph }) => [location, graph.checks]));
    if (listing === this.listed || (checked.length === 0 && !this.controller)) return;
    this.listed = listing;

    const controller = (this.controller ??= this.createController());
    this.tests = [];
    const assets = checked.flatMap(({ location, graph }) =>
      [...Map.groupBy(graph.checks, ({ asset }) => asset)].map(([asset, checks]) => {
        const parent = controller.createTestItem(locationId(location) + asset, asset);
        if (checked.length > 1) parent.description = location.name;
        for (const check of checks) {
          const uri = check.span && uriOf(check.span.file);
          const item = controller.createTestItem(`${parent.id}:${check.name}`, check.name, uri);
          item.range = check.span && rangeOf(check.span);
          parent.children.add(item);
          this.tests.push({ item, location, check });
        }
        return parent;
      }),
    );
    controller.items.replace(assets);
    this.showNewResults();
  }

  private createController(): vscode.TestController {
    const controller = this.own(vscode.tests.createTestController("daglens", "Asset checks"));
    const { Run, Debug } = vscode.TestRunProfileKind;
    for (const [label, kind] of [["Run", Run] as const, ["Debug", Debug] as const]) {
      controller.createRunProfile(label, kind, async (request, token) => {
        const report = controller.createTestRun(request);
        const tests = this.tests.filter(({ item }) => isRequested(request, item));
        for (const { item } of tests) this.running.add(item.id);
        try {
          for (const [location, some] of Map.groupBy(tests, (test) => test.location)) {
            if (!token.isCancellationRequested)
              await this.run(report, location, some, kind === Debug);
          }
        } finally {
          for (const { item } of tests) this.running.delete(item.id);
          report.end();
        }
      });
    }
    return controller;
  }

  private async run(
    report: vscode.TestRun,
    location: CodeLocation,
    tests: Test[],
    debug: boolean,
  ): Promise<void> {
    const { launcher, projects } = this.services;
    for (const test of tests) {
      report.started(test.item);
      this.shown.set(test.item.id, { at: this.resultOf(test)?.at });
    }
    const checks = tests.map(({ check: { asset, name } }) => ({ asset, name }));
    const launched = await launcher.launch(
      { location, selection: { kind: "checks", checks } },
      { debug },
    );
    if (!launched.ok) {
      const message = new vscode.TestMessage(describeProblem(launched.problem));
      for (const { item } of tests) report.errored(item, message);
      return;
    }

    const address = { root: location.root, run: launched.value };
    const canceling = report.token.onCancellationRequested(() => launcher.cancel(address));
    if (report.token.isCancellationRequested) void launcher.cancel(address);
    const details = await projects
      .at(location.root)
      .read((_, session) => followRun(session, address.run));
    canceling.dispose();
    await projects.at(location.root).refreshStatuses();

    for (const test of tests) {
      const { asset, name } = test.check;
      const result = this.resultOf(test);
      const error = details?.steps.find((step) =>
        step.checks.some((check) => check.asset === asset && check.name === name),
      )?.error;
      if (result?.run === address.run) this.show(report, test, result);
      else if (error) report.errored(test.item, new vscode.TestMessage(errorHeadline(error)));
      else report.skipped(test.item);
    }
  }

  private showNewResults(): void {
    const news = this.tests.flatMap((test) => {
      const result = this.running.has(test.item.id) ? undefined : this.resultOf(test);
      const { at, verdict } = this.shown.get(test.item.id) ?? {};
      const isNews = result && (result.at !== at || result.old) && wordsOf(result) !== verdict;
      return isNews ? [{ test, result }] : [];
    });
    if (!this.controller || news.length === 0) return;
    const items = news.map(({ test }) => test.item);
    const request = new vscode.TestRunRequest(items, undefined, undefined, false, true);
    const report = this.controller.createTestRun(request, "Asset checks", false);
    for (const { test, result } of news) this.show(report, test, result);
    report.end();
  }

  private resultOf({ location, check }: Test): CheckResult | undefined {
    const status = this.services.projects.at(location.root).statusOf(check.asset);
    return status?.checks.find(({ name }) => name === check.name);
  }

  private show(report: vscode.TestRun, { item }: Test, result: CheckResult): void {
    const verdict = verdictOf(result);
    this.shown.set(item.id, { at: result.at, verdict: wordsOf(result) });
    item.description = result.old ? describeResult(result) : undefined;
    if (verdict === "passed") return report.passed(item);
    if (verdict === "old") return report.skipped(item);
    const message = new vscode.TestMessage(result.error ?? describeFailure(result));
    message.location = item.uri && item.range && new vscode.Location(item.uri, item.range);
    report[verdict](item, message);
  }
}

function isRequested(
  { include, exclude = [] }: vscode.TestRunRequest,
  item: vscode.TestItem,
): boolean {
  const covers = ({ id }: vscode.TestItem): boolean => id === item.id || id === item.parent?.id;
  return (include?.some(covers) ?? true) && !exclude.some(covers);
}

function wordsOf(result: CheckResult): string {
  const cause = result.passed ? "" : (result.error ?? describeFailure(result));
  return `${describeResult(result)} ${cause}`;
}

function describeFailure({ description, severity, metadata }: CheckResult): string {
  const facts = Object.entries(metadata).flatMap(([name, { value }]) =>
    typeof value === "object" ? [] : [`${name} ${String(value)}`],
  );
  const headline = description ?? (severity === "warning" ? "Check warned" : "Check failed");
  return facts.length > 0 ? `${headline}: ${facts.join(", ")}` : headline;
}

function rangeOf({ start, end }: Span): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
