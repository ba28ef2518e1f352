/** The latest explanation of each asset's automation condition, for hovers and pages. */
import { setTimeout as pause } from "node:timers/promises";
import { locationId } from "../../common/model/code-location.ts";
import { conditionSensorOf } from "../../common/model/condition-sensors.ts";
import type { Explanation } from "../../common/model/explanation.ts";
import { sensorStatus } from "../../common/model/trigger.ts";
import type { ConditionOf } from "../../common/protocol/automation.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { Analysis } from "../analysis/analysis.ts";
import type { Projects } from "./projects.ts";
import type { Triggers } from "./triggers.ts";

// After this, a hover makes do with the explanation before.
const hoverPatienceMs = 2_000;
// A pointer that wanders over a condition asks for many hovers.
const freshMs = 3_000;

export class Explanations {
  private readonly analysis: Analysis;
  private readonly projects: Projects;
  private readonly triggers: Triggers;
  /** `condition` is the source's text at that time. */
  private readonly known = new Map<string, { explanation: Explanation; condition?: string }>();
  private readonly renewals = new Map<string, Promise<unknown>>();

  constructor(analysis: Analysis, projects: Projects, triggers: Triggers) {
    this.analysis = analysis;
    this.projects = projects;
    this.triggers = triggers;
    analysis.explanationOf = (subject) => this.latest(subject);
  }

  /** Imports the code as it is on disk. It also keeps a page fresh, and so saves no edit. */
  async explain(request: ConditionOf & { partition?: string }): Promise<Outcome<Explanation>> {
    const condition = this.conditionOf(request);
    const outcome = await this.projects.withCode(
      request.location,
      (runner, site) => runner.explain({ ...request, ...site }),
      { saves: false },
    );
    if (outcome.ok && request.partition === undefined)
      this.known.set(idOf(request), { explanation: outcome.value, condition });
    return outcome;
  }

  /** Imports only while the asset's sensor is on, when the user has asked for just that. */
  async latest(subject: ConditionOf): Promise<Explanation | undefined> {
    if (this.isOvertaken(subject)) {
      await Promise.race([this.renew(subject), pause(hoverPatienceMs)]);
    }
    const { explanation, condition } = this.known.get(idOf(subject)) ?? {};
    if (!explanation || condition !== this.conditionOf(subject)) return undefined;
    const { name } = explanation.sensor;
    const status = sensorStatus(this.triggers.statuses, subject.location, name);
    return { ...explanation, sensor: { name, state: status?.state ?? explanation.sensor.state } };
  }

  private isOvertaken({ location, asset }: ConditionOf): boolean {
    const graph = this.analysis.graph(location);
    const sensor = graph && conditionSensorOf(graph, asset);
    const { statuses } = this.triggers;
    if (!sensor || sensorStatus(statuses, location, sensor.name)?.state !== "on") return false;
    const at = this.known.get(idOf({ location, asset }))?.explanation.at;
    return at === undefined || Date.now() - at > freshMs;
  }

  private renew(subject: ConditionOf): Promise<unknown> {
    const id = idOf(subject);
    const renewal =
      this.renewals.get(id) ?? this.explain(subject).finally(() => this.renewals.delete(id));
    this.renewals.set(id, renewal);
    return renewal;
  }

  private conditionOf({ location, asset }: ConditionOf): string | undefined {
    return this.analysis.graph(location)?.assets.find(({ key }) => key === asset)?.automation;
  }
}

function idOf({ location, asset }: ConditionOf): string {
  return `${asset} ${locationId(location)}`;
}
