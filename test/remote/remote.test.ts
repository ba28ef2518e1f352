/** One file, so that every suite shares a broker and a warm Python. */
import { afterAll, beforeAll, describe } from "vitest";
import { apiTests } from "./api.ts";
import { Cluster } from "./cluster.ts";
import { faultTests } from "./faults.ts";
import { proxyStepTests } from "./proxy-steps.ts";
import { redisTests } from "./redis.ts";
import { webhookTests } from "./webhooks.ts";
import { wholeRunTests } from "./whole-runs.ts";
import { wholeStepTests } from "./whole-steps.ts";

const cluster = new Cluster();
beforeAll(() => cluster.start());
afterAll(() => cluster.stop());

describe("proxy steps", () => proxyStepTests(cluster));
describe("whole steps", () => wholeStepTests(cluster));
describe("whole runs", () => wholeRunTests(cluster));
describe("the API", () => apiTests(cluster));
describe("faults", () => faultTests(cluster));
describe("Redis", () => redisTests(cluster));
describe("webhooks", () => webhookTests(cluster));
