export const exitCodes = { success: 0, failure: 1, refused: 2 } as const;

/** Ends the command with this message and the exit code for a refused request. */
export class Refusal extends Error {}
