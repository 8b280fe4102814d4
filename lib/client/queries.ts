import { keepPreviousData, queryOptions, type UseQueryOptions } from "@tanstack/react-query";
import { listActivity } from "@/lib/contract/activity";
import { getEditorSchema } from "@/lib/contract/changes";
import { getCluster, listClusters, listNodes, listPlacements } from "@/lib/contract/clusters";
import type { Feed } from "@/lib/contract/common";
import type { Endpoint, OutputOf } from "@/lib/contract/endpoint";
import { getFeed, getSource, listFeeds } from "@/lib/contract/feeds";
import { getFleetMap } from "@/lib/contract/fleet-map";
import { getGraph } from "@/lib/contract/graph";
import { listReleases } from "@/lib/contract/history";
import { getEvacuation } from "@/lib/contract/maintenance";
import { previewLeave } from "@/lib/contract/membership";
import { getGroup, listGroups } from "@/lib/contract/node-groups";
import {
  getApproval,
  getOverride,
  listApprovals,
  listOverrides,
  previewDecision,
} from "@/lib/contract/overrides";
import { getOverview } from "@/lib/contract/overview";
import { explainPlacement, whatIf } from "@/lib/contract/placement";
import { listRules, testPod } from "@/lib/contract/pod-rules";
import { getBlame, getFieldAcross } from "@/lib/contract/provenance";
import { compareRevisions, listRevisions } from "@/lib/contract/revisions";
import { getRollout, listRollouts } from "@/lib/contract/rollouts";
import { search } from "@/lib/contract/search";
import { getSession, type Topic } from "@/lib/contract/session";
import { listClusterLabels, previewPlacement } from "@/lib/contract/subscription-form";
import { getDelivered, getSubscription, listSubscriptions } from "@/lib/contract/subscriptions";
import { getManifest, getWork, listWorks } from "@/lib/contract/works";
import { getArchitectures } from "@/lib/contract/architectures";
import { type ArgumentsOf, call } from "./call";

type Read<E extends Endpoint> = (input: ArgumentsOf<E>) => UseQueryOptions<OutputOf<E>>;

/** A key starts with its topic, which is how the event stream finds what to read again. */
function read<E extends Endpoint>(topic: Topic, endpoint: E): Read<E> {
  return (input) => ({
    queryKey: [topic, endpoint.path, input],
    queryFn: ({ signal }) => call(endpoint, input, signal),
  });
}

/** Keeps the old rows on the screen while another page, filter or order loads. */
function paged<E extends Endpoint>(topic: Topic, endpoint: E): Read<E> {
  return (input) => ({ ...read(topic, endpoint)(input), placeholderData: keepPreviousData });
}

const TOPIC_OF_KIND = new Map<string, Topic>([
  ["Subscription", "subscriptions"],
  ["RolloutPolicy", "subscriptions"],
  ["ManifestWork", "works"],
  ["ManagedCluster", "clusters"],
  ["Globalization", "overrides"],
  ["Localization", "overrides"],
]);

export const DECISION_PREVIEWS = "decision previews";

export const queries = {
  session: read("session", getSession)({}),
  overview: read("overview", getOverview)({}),
  clusters: paged("clusters", listClusters),
  fleetMap: paged("clusters", getFleetMap),
  cluster: read("clusters", getCluster),
  /** Under no topic: they are only suggestions, and each heartbeat would read them again. */
  clusterLabels: queryOptions({
    queryKey: ["cluster labels"],
    queryFn: ({ signal }) => call(listClusterLabels, {}, signal),
    refetchInterval: 60_000,
  }),
  leavePreview: read("clusters", previewLeave),
  evacuation: paged("clusters", getEvacuation),
  nodes: paged("clusters", listNodes),
  groups: paged("clusters", listGroups),
  group: read("clusters", getGroup),
  rules: paged("clusters", listRules),
  podTest: paged("clusters", testPod),
  placements: paged("clusters", listPlacements),
  subscriptions: paged("subscriptions", listSubscriptions),
  subscription: paged("subscriptions", getSubscription),
  delivered: read("subscriptions", getDelivered),
  blame: read("subscriptions", getBlame),
  fieldAcross: read("subscriptions", getFieldAcross),
  explanation: paged("subscriptions", explainPlacement),
  graph: paged("subscriptions", getGraph),
  whatIf: read("subscriptions", whatIf),
  revisions: read("subscriptions", listRevisions),
  revisionDiff: read("subscriptions", compareRevisions),
  rollouts: paged("subscriptions", listRollouts),
  rollout: paged("subscriptions", getRollout),
  works: paged("works", listWorks),
  work: paged("works", getWork),
  manifest: read("works", getManifest),
  architectures: paged("subscriptions", getArchitectures),
  feeds: paged("feeds", listFeeds),
  feed: read("feeds", getFeed),
  overrides: paged("overrides", listOverrides),
  override: read("overrides", getOverride),
  approvals: paged("approvals", listApprovals),
  approval: read("approvals", getApproval),
  activity: paged("activity", listActivity),
  releases: paged("overrides", listReleases),
  /** Under no topic, since it asks the members for dry runs. Another `version` reads it again. */
  decisionPreview: (choice: ArgumentsOf<typeof previewDecision>, version?: string) =>
    queryOptions({
      queryKey: [DECISION_PREVIEWS, choice, version],
      queryFn: ({ signal }) => call(previewDecision, choice, signal),
      refetchOnReconnect: false,
      gcTime: 0,
    }),
  /** Under no topic, since it plans for the whole fleet. It follows the fleet at its own pace. */
  draftPlacement: (input: ArgumentsOf<typeof previewPlacement>) =>
    queryOptions({
      queryKey: ["draft placement", input],
      queryFn: ({ signal }) => call(previewPlacement, input, signal),
      placeholderData: keepPreviousData,
      refetchInterval: 15_000,
      gcTime: 0,
    }),
  source: (object: Feed) => read(TOPIC_OF_KIND.get(object.kind) ?? "feeds", getSource)(object),
  /** Under no topic, and never cached: the editor reads it once, and the text is then the user's. */
  sourceToEdit: (object: Feed) =>
    queryOptions({
      queryKey: ["editor", object],
      queryFn: ({ signal }) => call(getSource, object, signal),
      refetchOnReconnect: false,
      gcTime: 0,
    }),
  /** Under no topic: results must not move while somebody chooses among them. */
  search: (q: string) =>
    queryOptions({
      queryKey: ["search", q],
      queryFn: ({ signal }) => call(search, { q }, signal),
      gcTime: 0,
    }),
  editorSchema: queryOptions({
    queryKey: ["schema"],
    queryFn: ({ signal }) => call(getEditorSchema, {}, signal),
    staleTime: Infinity,
  }),
};
