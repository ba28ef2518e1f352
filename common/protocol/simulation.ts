/** Simulations in each contract. One imports the user's code, and stores nothing. */
import type { CodeLocation } from "../model/code-location.ts";
import type { Scenario, Simulation } from "../model/simulation.ts";
import type { Outcome } from "./problem.ts";
import type { Site } from "./runtime.ts";

export interface SimulationCalls {
  simulate(request: Site & { scenario: Scenario }): Promise<Outcome<Simulation>>;
}

export interface SimulationPageCalls {
  simulate(request: { location: CodeLocation; scenario: Scenario }): Promise<Outcome<Simulation>>;
}
