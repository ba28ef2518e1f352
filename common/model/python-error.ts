import * as z from "zod/mini";

const placeInYaml = /(?:^| at | in ")((?:\/|\w:\\)[^\n]*?\.ya?ml)(?::|", line )(\d+)/m;
const componentLoader = /[\\/]dagster[\\/]components[\\/]core[\\/]/;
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
export const PythonError = z.object({
  ...Exception.shape,
  causes: z.array(Exception),
  /** What else failed in the same command, such as dbt's other models. */
  others: z.optional(z.array(Exception)),
});
export type PythonError = z.infer<typeof PythonError>;

/** For a process that ended with no exception to tell of. */
export function crash(message: string): PythonError {
  return { type: "Crash", message, frames: [], causes: [] };
}

/** The type of an error whose message is dbt's own. */
export const dbtErrorType = "dbt";

/** The error and its `others`, each as an error of its own. */
export function failuresOf({ others = [], ...first }: PythonError): PythonError[] {
  return [first, ...others.map((other) => ({ ...other, causes: [] }))];
}

/**
 * The deepest line of the user's own code. One that only asks Dagster to load the components gives
 * way to a line of the component's own code, or of the YAML that the message names.
 */
export function userFrame(error: PythonError): Frame | undefined {
  const chain = [error, ...error.causes];
  const deepest = chain.flatMap(({ frames }) => {
    const at = frames.findLastIndex(({ user }) => user);
    const isLoader = frames.slice(at + 1).some(({ file }) => componentLoader.test(file));
    return at < 0 ? [] : { frame: frames[at], isLoader };
  });
  const [, file, line] = chain.map(({ message }) => placeInYaml.exec(message)).find(Boolean) ?? [];
  const inYaml = file
    ? { file, line: Number(line), function: "", code: "", user: true }
    : undefined;
  return deepest.find(({ isLoader }) => !isLoader)?.frame ?? inYaml ?? deepest[0]?.frame;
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
  // Such an error has its file as a frame.
  if (type === dbtErrorType) return openingOfDbt(message.replace(/^(.*) \(\S+\)\n/, "$1\n"));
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
  return chosen && openingOfDbt(chosen);
}

/** The lines that only name a kind of error, and the first that says more. */
function openingOfDbt(text: string): string {
  const [first, ...rest] = text.trim().split(/:?\s*\n\s*/);
  const cause = rest.findIndex((line) => !line.endsWith(" Error"));
  return [first, ...rest.slice(0, cause + 1)].join(": ");
}
