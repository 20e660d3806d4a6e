// The sandbox's own controls.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as rig from "./rig.ts";

const inBrowser = { provider: "portone", amount: 1000, currency: "KRW" };

const portone = (path: string, body?: object) =>
  fetch(`${rig.sandboxUrl}/payments/${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `PortOne ${rig.keys.PORTONE_API_SECRET}` },
    body: JSON.stringify(body),
  });

const typesOf = async (uid: string) =>
  (await rig.webhooksOf(uid)).map(({ body }) => JSON.parse(body).type.replace("Transaction.", ""));

test("a webhook is sent again, under the same id, until it is taken", async () => {
  const uid = rig.newUid();
  rig.receiver.refusals = 2;
  await rig.control(uid, "pay", inBrowser);
  const tries = await rig.webhooksOf(uid);
  assert.deepEqual(
    tries.map(({ url }) => url.pathname),
    Array(3).fill("/v1/webhooks/portone"),
  );
  assert.equal(new Set(tries.map(({ headers }) => headers["webhook-id"])).size, 1);
});

test("webhooks that were held back or lost come with deliver, in either order", async () => {
  const uid = rig.newUid();
  await rig.control(uid, "decline", { ...inBrowser, webhook: false });
  await rig.control(uid, "pay", { webhook: false });
  await rig.control(uid, "faults", { call: "refund", mode: "lose_reply" });
  await assert.rejects(portone(`${uid}/cancel`, { reason: "test" }));
  assert.deepEqual(await typesOf(uid), []);

  assert.deepEqual(await rig.control(uid, "deliver"), { statuses: [200, 200, 200] });
  await rig.control(uid, "deliver", { reverse: true });
  assert.deepEqual(await typesOf(uid), [
    "Failed",
    "Paid",
    "Cancelled",
    "Cancelled",
    "Paid",
    "Failed",
  ]);
});

test("a slow call has acted before it answers", async () => {
  const uid = rig.newUid();
  await rig.control(uid, "pay", inBrowser);
  await rig.control(uid, "faults", { mode: "slow", delay_ms: 600_000 });
  const answered = portone(`${uid}/cancel`, { reason: "test" }).then(
    () => "answered",
    () => "ended",
  );
  await rig.eventually(async () => (await typesOf(uid)).includes("Cancelled"));
  assert.equal(await Promise.race([answered, "waiting"]), "waiting");
});

test("a fault hits its provider and call, so many times or until cleared", async () => {
  const uid = rig.newUid();
  const status = async () => (await portone(uid)).status;
  await rig.control(uid, "pay", inBrowser);
  await rig.send("POST", "/sandbox/faults", { provider: "stripe", mode: "error" });
  await rig.control(uid, "faults", { call: "refund", mode: "error" });
  await rig.control(uid, "faults", { call: "fetch", mode: "error", times: 2 });
  assert.deepEqual([await status(), await status(), await status()], [503, 503, 200]);

  await rig.send("POST", "/sandbox/faults", {
    provider: "portone",
    mode: "rate_limit",
    times: 999,
  });
  assert.equal(await status(), 429);
  await rig.send("DELETE", "/sandbox/faults");
  assert.equal(await status(), 200);
  assert.deepEqual((await rig.details(uid)).calls, { create: 0, fetch: 5, void: 0, refund: 0 });
});

test("a control that is refused says why and changes nothing", async () => {
  const uid = rig.newUid();
  async function refusal(name: string, body?: unknown) {
    const reply = await rig.send("POST", `/sandbox/payments/${uid}/${name}`, body);
    return `${reply.status} ${reply.body.field ?? reply.body.code}`;
  }
  assert.equal(await refusal("pay"), "404 not_found");
  assert.equal(await refusal("pay", []), "400 malformed");
  assert.equal(await refusal("pay", { ...inBrowser, amount: 0.5 }), "422 amount");
  assert.equal(await refusal("pay", { ...inBrowser, provider: "manual" }), "422 provider");
  assert.equal(await refusal("pay", { ...inBrowser, webhook: "no" }), "422 webhook");
  assert.equal(await refusal("pay", { ...inBrowser, colour: "red" }), "422 colour");
  assert.equal(await refusal("faults", { call: "fetch", mode: "pending" }), "422 mode");
  assert.equal(await refusal("refund"), "409 not_paid");
  assert.deepEqual((await rig.details(uid)).records, []);

  await rig.control(uid, "pay", inBrowser);
  assert.equal(await refusal("decline"), "409 already_paid");
  assert.equal(await refusal("refund", { amount: 1001 }), "409 exceeds_refundable");
  assert.equal(await refusal("settle"), "409 wrong_state");
  assert.deepEqual(await rig.truth(uid), { captured: 1000, refunded: 0, refund_count: 0 });
});
