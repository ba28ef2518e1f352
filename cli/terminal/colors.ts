import picocolors from "picocolors";

// The library would also colour a pipe or a file, on Windows and in CI.
const isWanted = process.stdout.isTTY || Boolean(process.env.FORCE_COLOR);

export const colors = picocolors.createColors(isWanted && picocolors.isColorSupported);
