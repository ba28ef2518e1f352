/** How long any one wait may last. `DAGLENS_PATIENCE_MS` shortens it, to see a failure sooner. */
export const patience = Number(process.env.DAGLENS_PATIENCE_MS ?? 90_000);
