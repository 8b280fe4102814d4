import { describe } from "@/lib/model/feed";
import { REGION } from "@/lib/model/labels";
import { keyOf, parseKey } from "@/lib/model/object";
import { type Supposition, supposition } from "@/lib/model/supposition";
import { taintText } from "./wording";

export type SuppositionType = Supposition["type"];

/** A supposition as flat text, which is how a form and a URL hold it. */
export type Answers = Partial<
  Record<
    "clusters" | "key" | "value" | "effect" | "name" | "kind" | "workload" | "replicas",
    string
  >
>;

/** In their order in a URL. What may be absent comes last. */
const FIELDS: Record<SuppositionType, (keyof Answers)[]> = {
  remove: ["clusters"],
  taint: ["clusters", "effect", "key", "value"],
  label: ["clusters", "key", "value"],
  add: ["clusters", "name"],
  scale: ["kind", "workload", "replicas"],
  rebalance: [],
};

export function answersOf(given: Supposition): Answers {
  if (given.type === "taint") return { clusters: given.clusters, ...given.taint };
  if (given.type === "add") return { clusters: given.like, name: given.name };
  if (given.type === "rebalance") return {};
  if (given.type !== "scale") return given;
  return { kind: given.feed.kind, workload: keyOf(given.feed), replicas: `${given.replicas}` };
}

/** Undefined if the answers do not make one. The schema picks the fields that the type has. */
export function suppositionOf(type: string, answers: Answers): Supposition | undefined {
  const { clusters, key, value, effect, kind, workload = "", replicas } = answers;
  return supposition.safeParse({
    ...answers,
    type,
    like: clusters,
    taint: { key, value, effect },
    feed: { apiVersion: "apps/v1", kind, ...parseKey(workload) },
    replicas: Number(replicas),
  }).data;
}

/** Such as `taint member-1 NoExecute maintenance`. No name or label has a space. */
export function toParam(given: Supposition): string {
  const answers = answersOf(given);
  return [given.type, ...FIELDS[given.type].flatMap((field) => answers[field] ?? [])].join(" ");
}

export function fromParam(text: string): Supposition | undefined {
  const [type = "", ...words] = text.split(" ");
  const fields = Object.hasOwn(FIELDS, type) ? FIELDS[type as SuppositionType] : [];
  return suppositionOf(type, Object.fromEntries(fields.map((field, at) => [field, words[at]])));
}

function subjectOf(clusters: string): string {
  const [key, value] = clusters.split("=");
  if (value === undefined) return clusters;
  return key === REGION ? `The region ${value}` : `Every cluster with ${clusters}`;
}

export function inWords(given: Supposition): string {
  switch (given.type) {
    case "remove":
      return `${subjectOf(given.clusters)} is lost`;
    case "taint":
      return `${subjectOf(given.clusters)} gets the taint ${taintText(given.taint)}`;
    case "label":
      return given.value === undefined
        ? `${subjectOf(given.clusters)} loses the label ${given.key}`
        : `${subjectOf(given.clusters)} gets the label ${given.key}=${given.value}`;
    case "add":
      return `${given.name} joins, as an empty twin of ${given.like}`;
    case "scale":
      return `${describe(given.feed)} is scaled to ${given.replicas}`;
    case "rebalance":
      return "Dynamic Subscriptions are rebalanced";
  }
}
