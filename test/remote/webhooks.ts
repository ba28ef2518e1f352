import { createHmac } from "node:crypto";
import { once } from "node:events";
import { globSync, readFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { generously, type Cluster } from "./cluster.ts";

const secret = "a secret of the tests";

export function webhookTests(cluster: Cluster) {
  test("a receiver that is down at first gets each one later, even from the next runner", async () => {
    const { project } = cluster;
    const received: { headers: IncomingHttpHeaders; body: string }[] = [];
    let answer: "hang up" | 503 | 204 = "hang up";
    const attempts: unknown[] = [];
    const server = createServer(async (request, response) => {
      const [body, status] = [await text(request), answer];
      attempts.push(status);
      if (status === "hang up") return void request.socket.destroy();
      if (status === 204) received.push({ headers: request.headers, body });
      response.writeHead(status).end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/private-path`;
    project.write({ ".env": `DAGLENS_WEBHOOK_URL=${url}\nDAGLENS_WEBHOOK_SECRET="${secret}"\n` });

    const checked = (await project.run("local")).summary.id;
    const failed = (await project.run("not_json")).summary.id;
    const canceled = await cluster.launchJob("api");
    await cluster.cancel(canceled);
    const orphaned = await cluster.launchJob("api");
    await cluster.waitsFor(orphaned, { on: "queue" });
    await expect.poll(() => attempts, generously).toContain("hang up");
    const runner = await project.runner();
    process.kill(runner.pid, "SIGKILL");
    await runner.closed;

    answer = 503;
    await (await project.runner()).calls.resumeWebhooks({ runtime: project.runtime });
    await expect.poll(() => attempts, generously).toContain(503);
    answer = 204;
    await expect.poll(() => received.length, generously).toBe(5);

    const payloads = received.map(({ body }) => JSON.parse(body));
    expect(payloads.map(({ type, data }) => `${type} ${data.run.id}`).sort()).toEqual(
      [
        `check.failed ${checked}`,
        `run.succeeded ${checked}`,
        `run.failed ${failed}`,
        `run.canceled ${canceled}`,
        `run.failed ${orphaned}`,
      ].sort(),
    );
    const check = { asset: "local", name: "is_even", description: "21 is odd" };
    expect(payloads.find(({ data }) => data.check).data.check).toMatchObject(check);
    for (const { headers, body } of received) {
      const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
      const digest = createHmac("sha256", secret).update(signed).digest("base64");
      expect(headers["webhook-signature"]).toBe(`v1,${digest}`);
    }
    const stored = globSync(`${project.dataFolder}/{*.sqlite*,*.log}`).map((file) =>
      readFileSync(file),
    );
    expect(stored.some((bytes) => bytes.includes(checked))).toBe(true);
    expect(stored.some((bytes) => bytes.includes(secret) || bytes.includes("private-path"))).toBe(
      false,
    );
  });
}
