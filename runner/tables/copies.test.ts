import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { copyLimits } from "../../common/model/table-copy.ts";
import { Copies, type CopyRecord } from "./copies.ts";
import { removeExpiredCopies } from "./expiry.ts";

const limits = { ...copyLimits, size: 2_000, totalSize: 3_500 };
const hour = 3_600_000;

function setUp() {
  const projects = mkdtempSync(join(tmpdir(), "daglens-copies-"));
  const folder = join(projects, "shop", "tables");
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => {
    vi.useRealTimers();
    rmSync(projects, { recursive: true });
  });
  const copies = new Copies(folder, limits);
  const add = async (size: number) => {
    vi.advanceTimersByTime(hour);
    const { id } = await copies.add((made, place) => {
      writeFileSync(join(place, "table.parquet"), Buffer.alloc(size));
      return Promise.resolve({ copy: { id: made, asset: "big" } } as CopyRecord);
    });
    return id;
  };
  return { folder, copies, add };
}

test("the copy that was looked at longest ago makes room, and one past the limit leaves nothing", async () => {
  const { folder, copies, add } = setUp();
  const [first] = [await add(1_000), await add(1_000)];
  const third = await add(1_000);
  copies.use(first);
  const fourth = await add(1_000);
  await expect(add(2_001)).rejects.toThrow("big is too large to copy");
  expect(readdirSync(folder).sort()).toEqual([first, third, fourth].sort());
});

test("the next runner keeps a recent copy, and removes an old or an unfinished one", async () => {
  const { folder, copies, add } = setUp();
  const [old, recent] = [await add(10), await add(10)];
  mkdirSync(join(folder, "unfinished"));
  vi.advanceTimersByTime(20 * hour);
  copies.use(recent);
  vi.advanceTimersByTime(5 * hour);
  expect(new Copies(folder, limits).use(recent).id).toBe(recent);
  expect([old, "unfinished"].filter((name) => existsSync(join(folder, name)))).toEqual([]);
});

test("another project's copies go at their age, unless its runner holds them", async () => {
  const { folder, copies, add } = setUp();
  const [, held] = [await add(10), await add(10)];
  copies.hold(held);
  const unfinished = join(folder, "0".repeat(32));
  mkdirSync(unfinished);
  utimesSync(unfinished, 0, 0);
  vi.advanceTimersByTime(20 * hour);
  const recent = await add(10);
  vi.advanceTimersByTime(5 * hour);
  await removeExpiredCopies(join(folder, "../../other"));
  expect(readdirSync(folder).sort()).toEqual([held, recent].sort());
});

test("a held copy outlasts newer ones, and what is held may fill only half of the room", async () => {
  const { folder, copies, add } = setUp();
  const held = await add(1_000);
  const release = copies.hold(held);
  const newer = [await add(1_000), await add(1_000), await add(1_000)];
  expect(readdirSync(folder).sort()).toEqual([held, ...newer.slice(1)].sort());
  expect(copies.hasRoomToHold).toBe(true);
  copies.hold(newer[2]!);
  expect(copies.hasRoomToHold).toBe(false);
  release();
  await add(1_000);
  expect(readdirSync(folder)).not.toContain(held);
});
