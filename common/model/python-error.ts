import * as z from "zod/mini";

const placeInYaml = /(?:^| at )((?:\/|\w:\\)[^\n]*?\.ya?ml):(\d+)/m;
const pydanticMistake = /^`?([^\s`]+)(?: at .*`)?\n {2}(.+?) \[type=/gm;
const quotedException = /^[\w.]*(?:Error|Exception): .*/gm;
const maxListed = 3;

/** A line of Python, with its text. */
export const Place = z.object({
  file: z.string(),
  /** From 1, as Python prints it. */
  line: z.number(),
  code: z.string(),
});
export type Place = z.infer<typeof Place>;

export const Frame = z.object({
  ...Place.shape,
  function: z.string(),
  /** False inside Dagster, the standard library and installed packages. */
  user: z.boolean(),
});
export type Frame = z.infer<typeof Frame>;

const Exception = z.object({
  type: z.string(),
  message: z.string(),
  /** Outermost first. */
  frames: z.array(Frame),
});

/** What the user's code raised, without the exceptions that Dagster wraps around it. */
export const PythonError = z.object({ ...Exception.shape, causes: z.array(Exception) });
export type PythonError = z.infer<typeof PythonError>;

/** For a process that ended with no exception to tell of. */
export function crash(message: string): PythonError {
  return { type: "Crash", message, frames: [], causes: [] };
}

/** The deepest line of the user's own code, or else of the YAML that the message names. */
export function userFrame(error: PythonError): Frame | undefined {
  const frame = [error, ...error.causes]
    .map(({ frames }) => frames.findLast(({ user }) => user))
    .find((found) => found !== undefined);
  const [, file, line] = placeInYaml.exec(error.message) ?? [];
  return (
    frame ?? (file ? { file, line: Number(line), function: "", code: "", user: true } : undefined)
  );
}

export function errorHeadline(error: PythonError): string {
  return [error.type, gistOf(error) || openingOf(error.message)].filter(Boolean).join(": ");
}

/** The first line, with the start of the list that it may announce. */
function openingOf(message: string): string {
  const [first = "", ...rest] = message.trim().split(/\s*\n\s*/, 1 + maxListed);
  return /(:|following\?)$/.test(first) && rest.length > 0 ? `${first} ${rest.join("; ")}` : first;
}

/**
 * The cause, for messages whose first line lacks it: Pydantic's only counts the mistakes, a
 * component's only says where one is, and dbt's names the command.
 */
export function gistOf({ type, message }: PythonError): string | undefined {
  if (type === "DagsterDbtCliRuntimeError") return gistOfDbt(message);
  if (type === "ResolutionException") return message.match(quotedException)?.at(-1);
  if (!/^\d+ validation errors? for /.test(message)) return undefined;
  const mistakes = [...message.matchAll(pydanticMistake)].slice(0, maxListed);
  return mistakes.map(([, field, mistake]) => `${field}: ${mistake}`).join("; ");
}

/** The first error that names its kind, such as "Database Error". A failed test names none. */
function gistOfDbt(message: string): string | undefined {
  const [, logged] = message.split("Errors parsed from dbt logs:");
  const paragraphs = logged?.trim().split(/\n\s*\n/) ?? [];
  const chosen = paragraphs.find((text) => /^\s*\w+ Error\b/.test(text)) ?? paragraphs.at(-1);
  return chosen
    ?.trim()
    .split(/:?\s*\n\s*/, 2)
    .join(": ");
}
