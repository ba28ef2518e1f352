import { expect, test } from "./harness/fixtures.ts";

const definitions = `import dagster as dg

class Alarm(dg.Config):
    at: str
    snooze: int = 5

@dg.op
def alarm(config: Alarm):
    with open("rang.txt", "w") as out:
        out.write(config.at)

@dg.job
def waking():
    alarm()

early = Alarm(at="06:00")
`;

const yaml = `# daglens: job=waking
ops:
  alarm:
    config:
      at: noon
`;

test("a wrong value is underlined as it is typed, and its quick fix clears it", async ({
  open,
}) => {
  const editor = await open({ "definitions.py": definitions, "run.yaml": yaml });
  await editor.showProblems();

  await editor.openFile("definitions.py");
  await editor.replaceLine("early =", "early = Alarm(snooze=1)");
  await expect(editor.squiggles).toHaveCount(1);
  await editor.quickFix("Insert all missing fields");
  await expect(editor.line('Alarm(snooze=1, at="")')).toBeVisible();
  await expect(editor.squiggles).toHaveCount(0);

  await editor.openFile("run.yaml");
  await editor.replaceLine("at: noon", "at: 10:30");
  await expect(editor.squiggles).toHaveCount(1);
  await expect(editor.problems.filter({ hasText: "not the integer 630" })).toBeVisible();
  await editor.quickFix("Quote 10:30");
  await expect(editor.line('at: "10:30"')).toBeVisible();
  await expect(editor.squiggles).toHaveCount(0);

  await editor.clickLens("daglens: job", "Run waking with this config");
  await expect.poll(() => editor.read("rang.txt")).toBe("10:30");
});
