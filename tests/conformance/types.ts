// Checks JSON against the types that the providers publish in their SDKs.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { run } from "./rig.ts";

const prelude = `
import type Stripe from "stripe";
import type { Payment as V2, Webhook } from "@portone/server-sdk";
import type { PaymentRequest } from "@portone/browser-sdk/v2";
// Any field may be missing, but none may be invented or have another type.
type Part<T> = T extends string ? T : T extends object ? { [K in keyof T]?: Part<T[K]> } : T;
`;

// Rejects, with the compiler's words, unless each value is of the type beside it.
export async function assertTypes(samples: [type: string, value: unknown][]) {
  const modules = `${import.meta.dirname}/node_modules`;
  const folder = await mkdtemp(`${modules}/.samples-`);
  const lines = samples.map(([type, value]) => `(${JSON.stringify(value)}) satisfies ${type};`);
  await writeFile(`${folder}/samples.mts`, prelude + lines.join("\n"));
  const options = "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --types node";
  try {
    await run(`${modules}/.bin/tsc`, [...options.split(" "), `${folder}/samples.mts`]);
  } catch (error) {
    throw new Error((error as { stdout: string }).stdout, { cause: error });
  } finally {
    await rm(folder, { recursive: true });
  }
}
