import { ensureChromium } from "../../scripts/chromium";
import { startSandbox } from "./sandbox";

/** BERTH_E2E_SANDBOX names the folder of a running sandbox, to be used instead of a new one. */
export default async function globalSetup() {
  const window = Boolean(process.env.BERTH_TOUR_WINDOW);
  process.env.BERTH_E2E_CHROMIUM = (await ensureChromium({ window })) ?? "";
  if (process.env.BERTH_E2E_SANDBOX) return undefined;
  const sandbox = await startSandbox();
  process.env.BERTH_E2E_SANDBOX = sandbox.dir;
  return sandbox.stop;
}
