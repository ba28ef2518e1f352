/** Works out code keys for the runner that started it, and ends with that. No code of the user's runs. */
import { locationId } from "../../common/model/code-location.ts";
import { pythonParser } from "../../language-server/open.ts";
import type { KeysQuestion } from "../../runner/client/stamps.ts";
import { WatchedLocation } from "./watched-location.ts";

const watched = new Map<string, WatchedLocation>();

async function answer(question: KeysQuestion): Promise<void> {
  const id = locationId(question.location);
  const location = watched.get(id) ?? new WatchedLocation(await pythonParser());
  watched.set(id, location);
  process.send?.(location.answer(question));
}

// A fault ends the process, which is how the runner hears of it.
process.on("message", (question: KeysQuestion) => void answer(question));
process.on("disconnect", () => process.exit(0));
