import { afterAll } from "vitest";
import { startObserver, type ObserverOptions } from "./observer-process.ts";

/** Reads a project's runs back through Dagster itself, with one Python for a whole test file. */
export function dagsterObserver(environment?: string, options?: ObserverOptions) {
  const { observe, stop } = startObserver(environment, options);
  afterAll(stop);
  return observe;
}
