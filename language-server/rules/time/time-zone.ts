/** Time zone names, judged by the IANA database that comes with JavaScript. */
import { nearest } from "../../../common/model/nearest.ts";

// JavaScript knows these from Java, and Python's database does not.
const javaAbbreviations =
  /^(?:A[CEGRS]T|B[ES]T|C[ANST]T|E[AC]T|I[ES]T|JST|MIT|N[ES]T|P[LNRS]T|[SV]ST)$/;

const verdicts = new Map<string, boolean>();

export function isTimeZone(name: string): boolean {
  // Spares most projects the loading of the database, which takes tens of milliseconds.
  if (name === "UTC" || name === "utc") return true;
  const verdict = verdicts.get(name) ?? lookUp(name);
  verdicts.set(name, verdict);
  return verdict;
}

function lookUp(name: string): boolean {
  if (javaAbbreviations.test(name) || /^[+-]/.test(name)) return false;
  try {
    const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions();
    // JavaScript ignores case, and Python on Linux does not.
    return timeZone === name || timeZone.toLowerCase() !== name.toLowerCase();
  } catch {
    return false;
  }
}

export function nearestTimeZone(name: string): string | undefined {
  const zones = Intl.supportedValuesOf("timeZone");
  const city = `/${name.split("/").at(-1) ?? ""}`.replaceAll(" ", "_").toLowerCase();
  return zones.find((zone) => zone.toLowerCase().endsWith(city)) ?? nearest(name, zones);
}
