import { type Topic, TOPICS } from "@/lib/contract/session";
import type { TableName } from "@/lib/model/hub-state";
import { concerns } from "./activity";
import type { Context } from "./context";
import { rightsOf } from "./rights";

const OVERRIDE_TOPICS: Topic[] = [
  "session",
  "overview",
  "subscriptions",
  "feeds",
  "overrides",
  "approvals",
];

/** The topics whose answers may depend on each kind. */
const TOPICS_OF: Record<TableName, readonly Topic[]> = {
  hubs: OVERRIDE_TOPICS,
  grants: TOPICS,
  snapshots: [],
  inspections: ["overview", "clusters", "subscriptions"],
  feedInventories: [],
  bases: [],
  releases: ["subscriptions"],
  works: ["overview", "works"],
  subscriptionRevisions: ["subscriptions"],
  inventories: ["overview", "clusters", "subscriptions"],
  clusters: ["overview", "clusters", "subscriptions", "works"],
  manifests: ["subscriptions", "feeds", "overrides", "approvals"],
  charts: ["subscriptions", "feeds", "overrides"],
  secrets: ["subscriptions", "works", "feeds"],
  globalizations: OVERRIDE_TOPICS,
  localizations: OVERRIDE_TOPICS,
  overrideRevisions: OVERRIDE_TOPICS,
  approvals: OVERRIDE_TOPICS,
  rolloutPolicies: ["session", "overview", "subscriptions", "approvals"],
  rolloutActions: ["subscriptions"],
  subscriptions: TOPICS,
  descriptions: TOPICS,
};

/** Returns the function that ends the watch. However many listen, the hub sees no more watches. */
export function watchTopics(context: Context, listener: (topic: Topic) => void): () => void {
  const { fleet } = context;
  const { denied, teams } = rightsOf(context);
  const stops = [
    fleet.onChange((table) => TOPICS_OF[table].forEach((topic) => listener(topic))),
    fleet.activity.onChange((record) => {
      if (!denied.readFleet || record?.spec.entries.some((entry) => concerns(teams, entry)))
        listener("activity");
    }),
    fleet.onHealthChange(() => TOPICS.forEach((topic) => listener(topic))),
  ];
  return () => stops.forEach((stop) => stop());
}
