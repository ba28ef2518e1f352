/** SQLite needs Node 22, so an install on Node 20 brings one along for the runner. */
import { fetchNode } from "./node.js";

try {
  if (Number.parseInt(process.versions.node) < 22) fetchNode();
} catch (error) {
  // Reading source works without it, and a run says what it lacks.
  console.error(`Daglens can check code, but needs Node 22 to run it. ${String(error)}`);
}
