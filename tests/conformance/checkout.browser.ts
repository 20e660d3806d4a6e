import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import * as rig from "./rig.ts";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});
after(() => browser.close());

for (const provider of ["stripe", "portone", "iamport"]) {
  test(`a customer at ${provider} is declined, then pays`, async () => {
    const uid = rig.newUid();
    await rig.adapter({ provider, call: "open", merchant_uid: uid, amount: 1405, currency: "USD" });
    const page = await browser.newPage();
    await page.goto(rig.sandboxUrl);
    await page.getByRole("link", { name: uid }).click();
    await page.getByRole("heading", { name: "USD 14.05" }).waitFor();

    await page.getByRole("button", { name: "Decline" }).click();
    await page.getByRole("status").getByText("declined").waitFor();
    assert.equal((await rig.truth(uid)).captured, 0);

    await page.getByRole("button", { name: "Pay" }).click();
    await page.getByRole("status").getByText("paid").waitFor();
    assert.equal(await page.getByRole("button").count(), 0);
    assert.equal((await rig.truth(uid)).captured, 1405);
    assert.equal((await rig.webhooksOf(uid)).length, 2);
  });
}

test("markup in a merchant_uid stays text", async () => {
  const uid = `"><b>bold</b>&amp;`;
  const attempt = { provider: "portone", amount: 1000, currency: "KRW" };
  await rig.control(encodeURIComponent(uid), "decline", attempt);
  const page = await browser.newPage();
  await page.goto(rig.sandboxUrl);
  await page.getByRole("link", { name: uid, exact: true }).click();
  await page.getByRole("definition").getByText(uid, { exact: true }).waitFor();

  const missing = await page.goto(`${rig.sandboxUrl}/checkout/${encodeURIComponent(`${uid}2`)}`);
  assert.equal(missing?.status(), 404);
  assert.equal(await page.locator("code").textContent(), `${uid}2`);
});
