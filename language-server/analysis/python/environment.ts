/** Environment variables, which the code may read, set and load from files. */
import { ancestors, childPath, parentPath } from "../../../common/project/paths.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { argumentOf, booleanOf, given, stringOf } from "../evaluator/read.ts";
import { bool, none, str, type Call, type Model, type Value } from "../evaluator/values.ts";
import type { Place } from "../syntax/source.ts";
import { absolute } from "./files.ts";
import { objectWith, pathOf, unreadable, type Models } from "./models.ts";

/** A model that takes a variable's name, and gets its value if it is set. */
const onVariable =
  (compute: (run: Evaluator, name: string, value: Value | undefined, call: Call) => Value): Model =>
  (run, call) => {
    const name = stringOf(given(call, "key", 0));
    if (name === undefined) return unreadable(call);
    const value = run.program.environment.get(name);
    return compute(run, name, value === undefined ? undefined : str(value, call.at), call);
  };

const getVariable = onVariable(
  (_, __, value, call) => value ?? argumentOf(call, "default", 1)?.value ?? none(call.at),
);

const setVariable = onVariable((run, name, _, call) => {
  store(run, name, stringOf(call.args[1]?.value));
  return call.args[1]?.value ?? none(call.at);
});

function store(run: Evaluator, name: string, text: string | undefined): void {
  run.unit.changesOthers = true;
  if (text !== undefined && !run.program.sealed && !run.doubt)
    run.program.environment.set(name, text);
}

/** With no path, python-dotenv takes the nearest `.env` at or above the calling file. */
function dotenvEntries(run: Evaluator, call: Call): [string, string][] {
  const { sourceFiles, surroundings } = run.program;
  const folder = ancestors(parentPath(call.at.source.file)).find((each) =>
    sourceFiles.list(each)?.has(".env"),
  );
  const path = pathOf(given(call, "dotenv_path", 0)) ?? (folder && childPath(folder, ".env"));
  if (path === undefined) return [];
  const file = absolute(run, path);
  run.unit.files.add(file);
  const entries = Object.entries(
    surroundings.tools.parseDotenv(sourceFiles.source(file)?.text ?? ""),
  );
  return entries.flatMap(([name, text]): [string, string][] =>
    text === undefined || text.includes("${") ? [] : [[name, text]],
  );
}

export const environment: Models = {
  "os.getenv": getVariable,
  "dotenv.load_dotenv"(run, call) {
    const overrides = booleanOf(given(call, "override"));
    for (const [name, text] of dotenvEntries(run, call)) {
      const old = run.program.environment.get(name);
      if (old === undefined || (overrides && old !== text)) store(run, name, text);
    }
    return call;
  },
};

export function environ(at: Place): Value {
  return objectWith(
    {
      get: getVariable,
      __setitem__: setVariable,
      setdefault: onVariable((run, __, value, call) => value ?? setVariable(run, call)),
      __contains__: onVariable((_run, __, value, call) => bool(value !== undefined, call.at)),
      __getitem__: onVariable(
        (run, name, value, call) =>
          value ?? run.fail("KeyError", `the variable ${name} is not set`, call.at),
      ),
    },
    at,
  );
}
