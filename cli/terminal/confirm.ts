import { createInterface } from "node:readline";

/** Undefined where there is no terminal to ask in. The question stays out of the output. */
export async function confirm(question: string): Promise<boolean | undefined> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  process.stderr.write(`${question} [y/N] `);
  const lines = createInterface({ input: process.stdin });
  try {
    // Dagster's own prompt takes DELETE.
    for await (const line of lines) return /^(y|yes|delete)$/i.test(line.trim());
    return false;
  } finally {
    lines.close();
  }
}
