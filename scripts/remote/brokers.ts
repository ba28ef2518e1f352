/** Private brokers on loopback, with their files in a temporary folder and a password of their own. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rabbitmqServer } from "../setup/brokers.ts";
import { Service } from "./service.ts";

export interface Broker {
  url: string;
  password: string;
  /** As a crash would. The broker's files stay, for `start`. */
  kill(): Promise<void>;
  start(): Promise<void>;
  remove(): Promise<void>;
}

export async function startRabbitMq(...moreSettings: string[]): Promise<Broker> {
  const [port, epmdPort, nodePort] = await freePorts(3);
  const [folder, password] = [mkdtempSync(join(tmpdir(), "daglens-rabbitmq-")), randomUUID()];
  const settings = [
    `listeners.tcp.1 = 127.0.0.1:${port}`,
    "default_user = daglens",
    `default_pass = ${password}`,
    "log.console = true",
    ...moreSettings,
  ];
  writeFileSync(join(folder, "rabbitmq.conf"), `${settings.join("\n")}\n`);
  writeFileSync(join(folder, "plugins"), "[].");
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    LANG: "C.UTF-8",
    ERL_EPMD_ADDRESS: "127.0.0.1",
    ERL_EPMD_PORT: `${epmdPort}`,
    RABBITMQ_DIST_PORT: `${nodePort}`,
    RABBITMQ_NODENAME: "daglens@localhost",
    RABBITMQ_CONF_ENV_FILE: join(folder, "none.conf"),
    RABBITMQ_CONFIG_FILE: join(folder, "rabbitmq.conf"),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(folder, "plugins"),
    RABBITMQ_MNESIA_BASE: join(folder, "data"),
    RABBITMQ_LOG_BASE: join(folder, "log"),
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS:
      "-kernel inet_dist_use_interface {127,0,0,1} -start_epmd false +sbwt none",
  };
  const script = `epmd & exec ${rabbitmqServer}`;
  return started({ url: `amqp://daglens:${password}@127.0.0.1:${port}//`, password }, folder, () =>
    new Service("sh", ["-c", script], { cwd: folder, env }).waitFor(/Server startup complete/),
  );
}

export async function startRedis(): Promise<Broker> {
  const [port] = await freePorts(1);
  const [folder, password] = [mkdtempSync(join(tmpdir(), "daglens-redis-")), randomUUID()];
  const args = ["--bind", "127.0.0.1", "--port", `${port}`, "--requirepass", password];
  return started({ url: `redis://:${password}@127.0.0.1:${port}/0`, password }, folder, () =>
    new Service("redis-server", args, { cwd: folder }).waitFor(/Ready to accept/),
  );
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

async function started(
  address: Pick<Broker, "url" | "password">,
  folder: string,
  launch: () => Promise<Service>,
): Promise<Broker> {
  let service = await launch();
  return {
    ...address,
    kill: () => service.kill(),
    async start() {
      service = await launch();
    },
    async remove() {
      await service.kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
