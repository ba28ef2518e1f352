/**
 * Puts types on a JSON-RPC connection. A contract is two interfaces: calls, which take one
 * argument and are answered, and events, which take one argument and are not.
 */
import type { Disposable, MessageConnection } from "vscode-jsonrpc";
import { ProblemError } from "./problem-error.ts";
import type { Problem } from "./problem.ts";

export type Argument<Method> = Method extends (argument: infer Value) => unknown ? Value : never;

/** Each call, as its implementer may write it: with or without a promise. */
export type Handlers<Calls, Scope = void> = {
  [Name in keyof Calls]: Calls[Name] extends (argument: infer Value) => Promise<infer Result>
    ? (argument: Value, scope: Scope) => Result | Promise<Result>
    : never;
};

export type Subscribe<Events> = <Name extends keyof Events & string>(
  name: Name,
  listener: (argument: Argument<Events[Name]>) => void,
) => Disposable;

export type Emit<Events> = <Name extends keyof Events & string>(
  name: Name,
  argument: Argument<Events[Name]>,
) => void;

/** Any one of the events, as data. */
export type EventOf<Events> = {
  [Name in keyof Events & string]: { name: Name; value: Argument<Events[Name]> };
}[keyof Events & string];

// JSON has no `undefined`, so arguments and results travel in a box that may be empty.
interface Box {
  value?: unknown;
  /** What the call is about as a whole, such as the Dagster instance that it reads. */
  scope?: unknown;
  /** In place of a result: what the handler threw as a `ProblemError`. */
  problem?: Problem;
}

// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it names the contract
export function callsOver<Calls extends object>(
  connection: MessageConnection,
  scope?: () => unknown,
): Calls {
  const call = async (name: string, value: unknown): Promise<unknown> => {
    const reply = await connection.sendRequest<Box>(name, { value, scope: scope?.() });
    if (reply.problem) throw new ProblemError(reply.problem);
    return reply.value;
  };
  return new Proxy({} as Calls, {
    // `await` looks for `then` on whatever it is given.
    get: (_, name: string) => (name === "then" ? undefined : (value: unknown) => call(name, value)),
  });
}

/** `validate` throws if a call is not to be handled. */
export function handleCalls<Calls, Scope = void>(
  connection: MessageConnection,
  handlers: Handlers<Calls, Scope>,
  validate?: (name: keyof Calls, argument: unknown, scope: unknown) => void,
): void {
  type Handler = (argument: unknown, scope: Scope) => unknown;
  for (const [name, handler] of Object.entries<Handler>(handlers)) {
    connection.onRequest(name, async ({ value, scope }: Box): Promise<Box> => {
      try {
        validate?.(name as keyof Calls, value, scope);
        return { value: await handler(value, scope as Scope) };
      } catch (error) {
        if (error instanceof ProblemError) return { problem: error.problem };
        throw error;
      }
    });
  }
}

export function emitOver<Events>(connection: MessageConnection): Emit<Events> {
  // A listener that has gone needs no news, and its connection reports the closing itself.
  const send = async (name: string, value: unknown): Promise<void> =>
    connection.sendNotification(name, { value });
  return (name, value) => void send(name, value).catch(() => undefined);
}

/** Call this once for a connection. An event may then have any number of listeners. */
export function subscribeOver<Events>(connection: MessageConnection): Subscribe<Events> {
  const { on, dispatch } = dispatcher<Events>();
  connection.onNotification((name, box) => {
    dispatch({ name, value: (box as Box).value } as EventOf<Events>);
  });
  return on;
}

export function dispatcher<Events>(): {
  on: Subscribe<Events>;
  dispatch: (event: EventOf<Events>) => void;
} {
  const listeners = new Set<{ name: string; listener: (argument: never) => void }>();
  return {
    on(name, listener) {
      const entry = { name, listener };
      listeners.add(entry);
      return { dispose: () => listeners.delete(entry) };
    },
    dispatch(event) {
      for (const { name, listener } of [...listeners]) {
        if (name === event.name) listener(event.value as never);
      }
    },
  };
}
