/** The branches that macOS takes, as far as Linux can follow them. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { addressFile } from "../../runner/client/project-folder.ts";
import { root } from "../../scripts/setup/checkout.ts";
import { project } from "../support/fixtures.ts";
import { dedent, definitions } from "../support/project.ts";

const reaperAsOnMacOS = dedent(`
  import runpy, subprocess, sys
  sys.platform = "darwin"
  def hear(event, args):
      assert not (event in ("open", "os.listdir") and str(args[0]).startswith("/proc")), args
  sys.addaudithook(hear)
  runpy.run_path(sys.argv[1], run_name="__main__")`);

test("with ps, the reaper finds a process that has left its group and lost its parent", async () => {
  const it = project({});
  const start = (mark: string) => {
    const env = { ...it.env, DAGLENS_PROCESS: mark, ODD: "a\nS 1 1 1" };
    const script = "(setsid sleep 600 &); exec sleep 600";
    return spawn("sh", ["-c", script], { cwd: it.root, env, detached: true, stdio: "ignore" }).pid!;
  };
  const [ours, other] = [start("ours"), start("other")];
  const reaper = spawn(it.python, ["-c", reaperAsOnMacOS, join(root, "runner/worker/reaper.py")]);
  onTestFinished(() => void reaper.stdin.end());
  const replies = createInterface({ input: reaper.stdout })[Symbol.asyncIterator]();
  const call = (name: string, params: object) => {
    reaper.stdin.write(`${JSON.stringify({ id: 1, call: name, params })}\n`);
    return replies.next();
  };
  await call("watch", { pid: ours, interpreter: ours, mark: "ours" });
  await call("watch", { pid: other, interpreter: other, mark: "other" });
  const programs = () =>
    it.processes().map((pid) => readFileSync(`/proc/${pid}/comm`, "utf8").trim());
  await expect.poll(programs).toEqual(Array(4).fill("sleep"));

  await call("end", { pid: ours });
  expect(it.processes()).toHaveLength(2);
  expect(it.processes()).toContain(other);
  reaper.stdin.end();
  await once(reaper, "exit");
  expect(it.processes()).toEqual([]);
});

test("the socket's path stays within the 104 bytes of macOS, however long the temporary folder's is", async () => {
  const it = project(definitions("defs = dg.Definitions()"));
  const long = join(it.scratch, "é".repeat(18), "T");
  mkdirSync(long, { recursive: true });
  const serve = it.start(["serve"], { TMPDIR: long });
  onTestFinished(() => void serve.child.kill());
  await expect.poll(() => serve.output).toContain("ready");
  const { socket } = JSON.parse(readFileSync(addressFile(it.dataFolder), "utf8"));
  expect(Buffer.byteLength(socket)).toBeLessThan(104);
});
