/** How commands reach a project's runner, and which Python they ask it to use. */
import { withSession, type Session } from "../app/connection/session.ts";
import { interpreterNamed } from "../app/python/interpreter.ts";
import { chooseRuntime, type Place } from "../app/python/runtime.ts";
import { valueOf } from "../common/protocol/problem-error.ts";
import type { Outcome } from "../common/protocol/problem.ts";
import type { Runtime } from "../common/protocol/runtime.ts";
import type { PythonFlags } from "./flags/project.ts";

export const thisCommand = { dist: import.meta.dirname, env: process.env as Runtime["env"] };

/** The user has been waiting since this process began. */
export const requestedAt = Math.round(performance.timeOrigin);

export function withRunner<Result>(
  root: string,
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  return withSession({ ...thisCommand, root }, work);
}

export async function runtimeFor(location: Place, flags: PythonFlags): Promise<Runtime> {
  return valueOf(await findRuntime(location, flags));
}

export function findRuntime(location: Place, { python }: PythonFlags): Promise<Outcome<Runtime>> {
  return chooseRuntime(location, {
    env: thisCommand.env,
    forced: python && interpreterNamed(python, "."),
  });
}
