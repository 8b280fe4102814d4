// npm run bench [-- NAME…]. docs/performance.md gives the method and the current figures.
import { cpus, loadavg } from "node:os";
import { benchDelivery } from "./delivery";
import { benchImages } from "./images";
import { benchNodeGroups } from "./node-groups";
import { benchPlacement } from "./placement";
import { benchSandbox } from "./sandbox";
import { benchScale } from "./scale";
import { benchTakeover } from "./takeover";
import { benchWebhook } from "./webhook";

const BENCHMARKS: Record<string, () => Promise<void> | void> = {
  placement: benchPlacement,
  sandbox: benchSandbox,
  delivery: benchDelivery,
  images: benchImages,
  groups: benchNodeGroups,
  webhook: benchWebhook,
  takeover: benchTakeover,
  scale: benchScale,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(
    `There is no benchmark "${unknown}". There are: ${Object.keys(BENCHMARKS).join(", ")}.`,
  );
  process.exit(2);
}

console.log(
  `${cpus().length} cores (${cpus()[0]?.model}), Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}`,
);
for (const [name, run] of Object.entries(BENCHMARKS)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  console.log(`\n${name}`);
  await run();
}
