/** Where webhooks go, and how one is sent: signed as the Standard Webhooks specification has it. */
import { createHmac } from "node:crypto";
import { shortHash } from "../client/project-folder.ts";

const eventTypes = ["run.succeeded", "run.failed", "run.canceled", "check.failed"] as const;

export const variableNames = [
  "DAGLENS_WEBHOOK_URL",
  "DAGLENS_WEBHOOK_SECRET",
  "DAGLENS_WEBHOOK_EVENTS",
];

const timeoutMs = 15_000;

export interface Receiver {
  id: string;
  url: string;
  key: Buffer;
  events: readonly string[];
}

/** Nothing if no URL is set, and text if the settings are wrong. */
export function receiverFrom(variables: Record<string, string>): Receiver | string | undefined {
  const [url, secret, wanted] = variableNames.map((name) => variables[name]);
  if (url === undefined) return undefined;
  const parsed = URL.parse(url);
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    return "DAGLENS_WEBHOOK_URL must be an http or https URL, with no user name or password.";
  }
  if (secret === undefined) return "DAGLENS_WEBHOOK_SECRET must be set, to sign them with.";
  const events = wanted?.split(",").map((name) => name.trim()) ?? eventTypes;
  const unknown = events.find((name) => !eventTypes.some((type) => type === name));
  if (unknown !== undefined) {
    return `DAGLENS_WEBHOOK_EVENTS has "${unknown}". The events are ${eventTypes.join(", ")}.`;
  }
  const encoded = /^whsec_(.+)/.exec(secret)?.[1];
  const key = encoded ? Buffer.from(encoded, "base64") : Buffer.from(secret);
  return { id: shortHash(url), url, key, events };
}

export function signature(key: Buffer, id: string, seconds: number, body: string): string {
  return `v1,${createHmac("sha256", key).update(`${id}.${seconds}.${body}`).digest("base64")}`;
}

/** Whether the receiver accepted it. */
export async function post({ url, key }: Receiver, id: string, body: string): Promise<boolean> {
  const seconds = Math.floor(Date.now() / 1000);
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": String(seconds),
    "webhook-signature": signature(key, id, seconds, body),
  };
  try {
    const signal = AbortSignal.timeout(timeoutMs);
    const response = await fetch(url, { method: "POST", headers, body, redirect: "error", signal });
    await response.body?.cancel();
    return response.ok;
  } catch {
    return false;
  }
}
