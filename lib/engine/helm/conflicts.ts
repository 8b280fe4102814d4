import { asChart, isChart } from "@/lib/model/chart";
import { describe } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import type { AnyObject } from "@/lib/model/object";
import { unlessSealed } from "@/lib/model/sealed";
import type { Plan } from "../plan";
import type { Problem } from "../problem";
import { releaseKey, usersOfRelease } from "./rivals";
import { wantedRelease } from "./wanted";

/** Releases that another HelmChart wants with other content. `settled` is the hub once the plan is through. */
export function releaseConflicts(settled: HubState, { targets }: Plan): Problem[] {
  return targets.flatMap(({ cluster, objects = [] }) =>
    objects
      .filter(({ feed }) => isChart(feed))
      .flatMap(({ key, object }): Problem[] => {
        const release = releaseKey(asChart(object));
        const rival = usersOfRelease(settled, cluster.key, release).find(
          (other) => other.key !== key && differ(settled, cluster.namespace, object, other.object),
        );
        if (!rival) return [];
        const message = `Subscription ${rival.subscription} has the release ${release} too, from ${describe(rival.feed)} and with different content. Whichever came first keeps it, and the other fails.`;
        return [{ code: "Conflict", cluster: cluster.name, feed: key, message }];
      }),
  );
}

/** Whoever may not read the secret values cannot tell. */
function differ({ secrets }: HubState, namespace: string, a: AnyObject, b: AnyObject): boolean {
  const inputsOf = (chart: AnyObject): string => wantedRelease(secrets, namespace, chart).inputs;
  return unlessSealed(() => inputsOf(a) !== inputsOf(b)) ?? false;
}
