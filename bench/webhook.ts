import { pino } from "pino";
import { Client } from "undici";
import { admitByRules, bookOf } from "@/lib/engine/nodes/rules";
import type { Rule } from "@/lib/model/resources";
import { type Admit, WebhookServer } from "@/lib/reconcile/agent/webhook/server";
import { beside, median, percentile, timed } from "./figures";

const RULES = 500;
const WARM_UP = 500;
const CALLS = 5000;

/** All are in the pod's scope, and every tenth matches it. */
function ruleAt(index: number): Rule {
  const pool = `pool-${index}`;
  return {
    namespace: index % 4 === 0 ? "shop" : undefined,
    name: `rule-${index}`,
    spec: {
      targetLabels: { app: "web", team: `team-${index % 10}` },
      scheduling: { nodeSelector: { pool }, tolerations: [{ key: "pool", value: pool }] },
    },
  };
}

const env = Array.from({ length: 40 }, (_, index) => ({
  name: `SETTING_${index}`,
  value: "x".repeat(40),
}));
const REVIEW = JSON.stringify({
  request: {
    uid: "bench",
    namespace: "shop",
    object: {
      apiVersion: "v1",
      kind: "Pod",
      metadata: { generateName: "web-", labels: { app: "web", team: "team-0" } },
      spec: { containers: [{ name: "web", image: "web:1", env }] },
    },
  },
});

/** Round trips over HTTPS on loopback. The baseline is the same server, changing nothing. */
export async function benchWebhook(): Promise<void> {
  const stop = new AbortController();
  const server = new WebhookServer({}, pino({ enabled: false }), stop.signal);
  const book = bookOf(Array.from({ length: RULES }, (_, index) => ruleAt(index)));
  const admit: Admit = (step, pod) => (step === "rules" ? admitByRules(book, pod) : pod);
  const route = await server.serve("bench", admit, stop.signal);
  const { url = "", caBundle } = route("");
  const { origin, pathname } = new URL(url);
  const client = new Client(origin, { connect: { ca: atob(caBundle) } });

  const samples = { rules: [] as number[], nothing: [] as number[] };
  for (let call = -WARM_UP; call < CALLS; call++) {
    for (const step of ["rules", "nothing"] as const) {
      const { ms, result } = await timed(async () => {
        const { body } = await client.request({
          method: "POST",
          path: pathname + step,
          body: REVIEW,
        });
        return body.text();
      });
      if (result.includes("JSONPatch") !== (step === "rules"))
        throw new Error(`The webhook answered ${result}`);
      if (call >= 0) samples[step].push(ms);
    }
  }
  await client.close();
  stop.abort();
  console.table({
    [`${RULES} rules, median (ms)`]: beside(median(samples.rules), median(samples.nothing)),
    [`${RULES} rules, p99 (ms)`]: beside(
      percentile(samples.rules, 0.99),
      percentile(samples.nothing, 0.99),
    ),
  });
}
