import type { ClusterCaches } from "@/lib/fleet/fleet";
import type { Connection } from "@/lib/kube/connection";
import { ANNOTATION } from "@/lib/model/labels";
import type { ManagedCluster } from "@/lib/model/resources";
import { DEFAULT_SETTINGS, type Runtime, type Settings } from "../runtime";
import { takeCare } from "./nodes/caretaker";
import { Shifts } from "./shifts";
import { WebhookServer } from "./webhook/server";

interface PullOptions extends Omit<Runtime, "fleet" | "settings"> {
  fleet: ClusterCaches;
  member: Connection;
  settings?: Partial<Settings>;
}

/** Serves the one cluster of a hub namespace from beside the member, until the signal. */
export function startPullAgent({ member, ...options }: PullOptions): void {
  const { fleet, log } = options;
  const own = (): ManagedCluster | undefined => {
    const [cluster, other] = fleet.state.clusters.all();
    return other ? undefined : cluster;
  };
  const settings = { ...DEFAULT_SETTINGS, ...options.settings };
  const runtime = {
    ...options,
    settings,
    webhook: new WebhookServer(settings.webhook, log, options.signal),
    side: "Pull" as const,
    hubId: () => own()?.metadata.annotations?.[ANNOTATION.hubId],
  };
  new Shifts(runtime, () => (own() ? { id: "member", connection: member } : undefined));
  if (!fleet.fresh) void takeCare(runtime, fleet, member);

  let said = "";
  const narrate = (): void => {
    const news = situation(fleet, own());
    if (news !== said) log.info(news);
    said = news;
  };
  fleet.onHealthChange(narrate);
  fleet.state.clusters.onChange(narrate);
  narrate();
}

/** An agent that waits has no status to say so in. */
function situation(fleet: ClusterCaches, cluster: ManagedCluster | undefined): string {
  const [stale] = fleet.stale;
  if (stale?.status === 401)
    return "Waiting: the hub refuses the credential. If it was revoked, run berth join again.";
  if (stale) return `Waiting for the hub, and changing nothing meanwhile: ${stale.message}`;
  if (!cluster)
    return `Waiting: the hub namespace ${fleet.namespace} must hold exactly one ManagedCluster.`;
  const { name } = cluster.metadata;
  if (cluster.spec.syncMode === "Push" || cluster.status?.appPusher)
    return `Standing by: the hub itself delivers to ${name}.`;
  const ready = cluster.status?.conditions?.find(({ type }) => type === "Ready");
  if (!ready) return `Reporting on ${name} for the first time.`;
  return ready.status === "True" ? `Serving ${name}.` : `${name} is not ready. ${ready.message}`;
}
