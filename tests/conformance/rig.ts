// A sandbox for one test file, with a proxy before it that records requests and a receiver behind
// it that records webhooks.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";

export const run = promisify(execFile);
const bin = `${import.meta.dirname}/../../build/release/bin`;

export const keys = {
  PAYMENT_MODE: "test",
  STRIPE_SECRET_KEY: "sk_test_conformance",
  STRIPE_PUBLISHABLE_KEY: "pk_test_conformance",
  STRIPE_WEBHOOK_SECRET: "whsec_old,whsec_new",
  PORTONE_API_SECRET: "conformance",
  PORTONE_STORE_ID: "store-conformance",
  PORTONE_CHANNEL_KEY: "channel-key-v2",
  PORTONE_WEBHOOK_SECRET: "whsec_b2xk,whsec_bmV3",
  IAMPORT_KEY: "1234",
  IAMPORT_SECRET: "conformance",
  IAMPORT_MERCHANT_CODE: "imp00000000",
  IAMPORT_CHANNEL_KEY: "channel-key-v1",
};

export type Message = { method: string; url: URL; headers: Record<string, string>; body: string };

function environment(settings: Record<string, string | number>) {
  const all = Object.entries({ ...keys, ...settings });
  return Object.fromEntries(
    all.map(([name, value]) => [`HOLDFAST_${name.toUpperCase()}`, `${value}`]),
  );
}

async function serve(answer: (message: Message, response: http.ServerResponse) => void) {
  const server = http.createServer(async (request, response) => {
    const url = new URL(request.url!, "http://127.0.0.1");
    const headers = request.headers as Record<string, string>;
    answer({ method: request.method!, url, headers, body: await text(request) }, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function startSandbox(receiverUrl: string) {
  const env = environment({ LISTEN: "127.0.0.1:0", PAYMENT_URLS: receiverUrl });
  const child = spawn(`${bin}/holdfast-sandbox`, { env, stdio: ["ignore", "ignore", "pipe"] });
  after(() => child.kill());
  let log = "";
  for await (const line of createInterface(child.stderr)) {
    const { port } = JSON.parse(line);
    if (port) return `http://127.0.0.1:${port}`;
    log += line;
  }
  throw new Error(`the sandbox did not start: ${log}`);
}

export const receiver = { webhooks: [] as Message[], refusals: 0 };
export const sandboxUrl = await startSandbox(
  await serve((webhook, response) => {
    receiver.webhooks.push(webhook);
    response.writeHead(receiver.refusals > 0 && receiver.refusals-- ? 503 : 200).end();
  }),
);

let requests: Message[] = [];
export const proxyUrl = await serve((request, response) => {
  requests.push(request);
  const { method, headers, url, body } = request;
  http
    .request(sandboxUrl + url.pathname + url.search, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    )
    .on("error", () => response.destroy())
    .end(body);
});

// What `work` sends through the proxy, in a form that ignores order, escaping and chatty headers.
export async function requestsOf(work: () => Promise<unknown>, headerNames: string[]) {
  requests = [];
  await work();
  assert.notEqual(requests.length, 0);
  return requests.map(({ method, url, headers, body }) => ({
    call: `${method} ${url.pathname}`,
    query: Object.fromEntries(url.searchParams),
    headers: Object.fromEntries(headerNames.map((name) => [name, headers[name]])),
    body: body.startsWith("{") ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body)),
  }));
}

// One call of our adapter, through the proxy. See adapter_driver.cpp.
export async function adapter(call: Record<string, string | number>) {
  const urls = { STRIPE_URL: proxyUrl, PORTONE_URL: proxyUrl, IAMPORT_URL: proxyUrl };
  return (await run(`${bin}/adapter_driver`, { env: environment({ ...urls, ...call }) })).stdout;
}

export const newUid = () => `hf${randomBytes(13).toString("hex")}`;

export async function send(method: string, path: string, body?: unknown) {
  const reply = await fetch(sandboxUrl + path, { method, body: JSON.stringify(body) });
  return { status: reply.status, body: (await reply.json()) as any };
}

export async function control(uid: string, name: string, body?: object) {
  const reply = await send("POST", `/sandbox/payments/${uid}/${name}`, body);
  assert.equal(reply.status, 200, JSON.stringify(reply.body));
  return reply.body;
}

export const truth = async (uid: string) => (await send("GET", `/sandbox/payments/${uid}`)).body;
export const details = (uid: string) => truth(`${uid}/details`);

export async function eventually(condition: () => Promise<boolean>) {
  for (const deadline = Date.now() + 60_000; !(await condition()); await setTimeout(20)) {
    assert.ok(Date.now() < deadline, `never true: ${condition}`);
  }
}

// The webhooks that mention `id`, once the payment has none under way.
export async function webhooksOf(uid: string, id = uid) {
  await eventually(async () => (await details(uid)).undelivered === 0);
  return receiver.webhooks.filter(({ body }) => body.includes(id));
}
