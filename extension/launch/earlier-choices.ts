/** Store format 1 kept remembered choices in the window's state. They move to the project's data. */
import type { Memento } from "vscode";
import { storeChoices } from "../../app/launch/memory.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";

export function migrateChoices(state: Memento, locations: CodeLocation[]): void {
  for (const key of state.keys().filter((each) => each.startsWith('["choices"'))) {
    const [, id, kind, name = ""] = JSON.parse(key) as string[];
    const location = locations.find((each) => locationId(each) === id);
    if (!location) continue;
    storeChoices({ location, isJob: kind === "job", name }, state.get(key, {}));
    void state.update(key, undefined);
  }
}
