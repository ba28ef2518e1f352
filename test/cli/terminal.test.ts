/** The command line on a terminal, where it draws a live line. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../scripts/setup/checkout.ts";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

/** Runs its arguments on a pseudo-terminal, and types Ctrl-C once the step has printed. */
const typist = `
  import os, pty, sys
  pid, terminal = pty.fork()
  if pid == 0:
      os.execv(sys.argv[1], sys.argv[1:])
  shown, typed = b"", False
  try:
      while more := os.read(terminal, 4096):
          shown += more
          if b"asleep" in shown and not typed:
              typed = os.write(terminal, b"\\x03")
  except OSError:
      pass
  print(shown.decode(), "exit", os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))`;

test("Ctrl-C cancels the run, and waits for its end", async () => {
  const it = project(
    definitions(`
      import time
      @dg.asset
      def slow():
          print("asleep", flush=True)
          time.sleep(600)`),
  );
  const command = [process.execPath, join(root, "bin", "daglens"), "materialize", "slow"];
  expect(await it.script(typist, ...command)).toMatch(/Run \w+ \S*canceled.*exit 1$/s);
});

test("a pipe gets no colour codes, in CI either, and not even those that a step prints", async () => {
  const it = project(
    definitions(`
      @dg.asset
      def loud(context: dg.AssetExecutionContext):
          print("\\x1b[31mprinted\\x1b[0m")
          context.log.info("\\x1b[1mlogged\\x1b[0m")`),
    { env: { CI: "true" } },
  );
  const { output } = await it.daglens("materialize", "loud");
  expect(output).toMatch(/\| printed$/m);
  expect(output).toMatch(/\| info: logged$/m);
  expect(output).not.toContain("\u001b");
});
