import { testScenarios } from "../runner/scenarios.ts";

testScenarios("wide");
