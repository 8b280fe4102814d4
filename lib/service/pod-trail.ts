import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/pod-rules";
import { troubleOf } from "@/lib/engine/delivery/causes";
import { failed, progressing, READY, severity, type State } from "@/lib/engine/delivery/health";
import { ownerOf } from "@/lib/engine/nodes/inventory";
import { type Cluster, clusterOf } from "@/lib/engine/placement/cluster";
import { Explainer } from "@/lib/engine/placement/explain";
import type { KubeClient } from "@/lib/kube/client";
import { pods } from "@/lib/model/core-resources";
import { readPart } from "@/lib/model/description";
import { type Feed, feedOf, objectIdentity } from "@/lib/model/feed";
import { type HubState, reserved } from "@/lib/model/hub-state";
import { validLabels } from "@/lib/model/names";
import { type AnyObject, compareText, dig } from "@/lib/model/object";
import { manifestsOf } from "@/lib/model/work";
import { hasPods, itemsOf, podOf } from "@/lib/model/workload";
import type { Context } from "./context";
import { toApiError } from "./failures";
import { visibleState } from "./hub-view";
import { some } from "./lists";
import { clusterAt, named } from "./lookups";
import { askMember } from "./member-access";
import { foresee, recount } from "./pod-outlook";
import { judge } from "./standings";

const PODS_SHOWN = 50;

type Input = InputOf<typeof contract.getPodTrail>;

export async function getPodTrail(
  context: Context,
  input: Input,
): Promise<OutputOf<typeof contract.getPodTrail>> {
  const state = visibleState(context.fleet);
  const cluster = clusterOf(clusterAt(state, input));
  const asked = {
    apiVersion: input.apiVersion,
    kind: input.kind,
    namespace: input.in,
    name: input.object,
  };
  if (!hasPods(asked) || !input.in) return {};
  const template = deliveredAs(state, cluster, asked);
  // What the hub knows is worth showing even where the member cannot be asked.
  const answer = await askMember(context, input, (member) => podsOf(member, asked, template)).catch(
    (error: unknown) => {
      if (!template) throw error;
      return { outOfReach: toApiError(error).message };
    },
  );
  const all = (Array.isArray(answer) ? answer : [])
    .map((pod) => ({ pod, name: pod.metadata.name, ...stateOfPod(pod) }))
    .sort((a, b) => severity(b.health) - severity(a.health) || compareText(a.name, b.name));
  const chosen = all.find(({ name }) => name === input.pod) ?? all[0];
  const outlook = chosen
    ? recount(state, cluster, chosen.pod)
    : template && foresee(state, cluster, template);
  if (!outlook) return {};

  const workload = (asked.kind === "Pod" && !template && chosen && ownerOf(chosen.pod)) || asked;
  const [work] = state.works.by("object", `${cluster.namespace} ${objectIdentity(workload)}`);
  const trail = {
    ...outlook,
    pod: chosen && {
      name: chosen.name,
      health: chosen.health,
      message: chosen.message,
      node: dig(chosen.pod, "spec", "nodeName") as string | undefined,
    },
    noPod: chosen
      ? undefined
      : "outOfReach" in answer
        ? answer.outOfReach
        : "It has no pod on this cluster.",
    pods: some(all, PODS_SHOWN, ({ name, health }) => ({ name, health })),
    workload,
    deliveries: deliveriesOf(state, cluster, workload),
    work: work && named(work),
  };
  return { trail };
}

function deliveredAs(
  state: HubState,
  { key, namespace }: Cluster,
  feed: Feed,
): AnyObject | undefined {
  const identity = objectIdentity(feed);
  const objects = [
    ...state.descriptions
      .by("object", `${key} ${identity}`)
      .flatMap((each) => readPart(each)?.objects ?? [])
      .map(({ object }) => object),
    ...state.works.by("object", `${namespace} ${identity}`).flatMap(manifestsOf),
  ];
  return objects.find((object) => objectIdentity(feedOf(object)) === identity);
}

async function podsOf(
  member: KubeClient,
  asked: Feed,
  template: AnyObject | undefined,
): Promise<AnyObject[]> {
  if (asked.kind === "Pod") return [(await member.get(pods, asked)) ?? []].flat();
  const labelSelector = Object.entries(
    validLabels((template && podOf(template).metadata.labels) ?? {}),
  )
    .map((pair) => pair.join("="))
    .join(",");
  const { items } = await member.list(pods, { namespace: asked.namespace, labelSelector });
  return items.filter((pod) => {
    const owner = ownerOf(pod);
    // A CronJob names its Jobs after itself and the minute.
    if (asked.kind === "CronJob")
      return owner?.kind === "Job" && owner.name.replace(/-\d+$/, "") === asked.name;
    return owner?.kind === asked.kind && owner.name === asked.name;
  });
}

function stateOfPod(pod: AnyObject): State {
  const gates = itemsOf(dig(pod, "spec", "schedulingGates")).map(({ name }) => String(name));
  if (gates.length > 0)
    return progressing(
      `The scheduler does not see it until its gate is lifted: ${gates.join(", ")}.`,
    );
  if (dig(pod, "status", "phase") === "Failed")
    return failed(String(dig(pod, "status", "message") ?? "It has failed."));
  const trouble = troubleOf(pod);
  if (!trouble) return READY;
  return (trouble.lasts ? failed : progressing)(trouble.text || "It is starting.");
}

function deliveriesOf(
  state: HubState,
  cluster: Cluster,
  workload: Feed,
): contract.PodTrail["deliveries"] {
  const identity = objectIdentity(workload);
  return state.descriptions
    .by("object", `${cluster.key} ${identity}`)
    .slice(0, 3)
    .flatMap((description) => {
      const part = readPart(description);
      const subscription = part && state.subscriptions.get(part.subscription);
      if (!subscription) return [];
      const { overrides = [] } =
        part.objects.find(({ feed }) => objectIdentity(feed) === identity) ?? {};
      return {
        subscription: named(subscription),
        reason: new Explainer(state, judge(state, subscription).plan).summaryOf(cluster),
        overrides: overrides.flatMap(
          (revision) => state.overrideRevisions.get(reserved(revision))?.spec.override ?? [],
        ),
      };
    });
}
