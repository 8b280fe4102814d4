import { startPushAgents } from "./agent/push";
import { ActivityRecorder } from "./hub/activity";
import { ChartController } from "./hub/charts";
import { startClusterMonitor } from "./hub/cluster-monitor";
import { startGrantController } from "./hub/grants";
import { startHelmReleases } from "./hub/helm-releases";
import { startDepartures } from "./hub/departures";
import { startFailover } from "./hub/failover";
import { OverrideRecorder } from "./hub/override-recorder";
import { startSubscriptionController } from "./hub/subscriptions";
import { startPolicyMarker } from "./hub/policy-marker";
import { startSweeper } from "./hub/sweeper";
import { startWorkController } from "./hub/works";
import { DEFAULT_SETTINGS, type Runtime, type Settings } from "./runtime";

/** Runs the hub's controllers, and an agent for each Push member, until the signal. */
export async function startControllers(
  options: Omit<Runtime, "settings"> & { settings?: Partial<Settings> },
): Promise<void> {
  const runtime = { ...options, settings: { ...DEFAULT_SETTINGS, ...options.settings } };
  startSubscriptionController(runtime, new OverrideRecorder(runtime), new ChartController(runtime));
  startHelmReleases(runtime);
  startWorkController(runtime);
  startClusterMonitor(runtime);
  startFailover(runtime);
  startDepartures(runtime);
  startPolicyMarker(runtime);
  startGrantController(runtime);
  startSweeper(runtime);
  if (runtime.settings.activityEntries > 0) new ActivityRecorder(runtime);
  await startPushAgents(runtime);
}
