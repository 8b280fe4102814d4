import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/pod-rules";
import { failed, progressing, READY, severity, type State } from "@/lib/engine/delivery/health";
import { isExempt, isSystemNamespace } from "@/lib/engine/nodes/admission";
import {
  fieldsSetBy,
  flawOf,
  isRuleKind,
  OPT_IN,
  OPT_OUT,
  rulesFor,
} from "@/lib/engine/nodes/rules";
import { isRuled, kindOfRule, obstacleTo } from "@/lib/engine/nodes/rules-report";
import { type Cluster, fleetOf } from "@/lib/engine/placement/cluster";
import { groupBy, oncePerObject, uniqueBy } from "@/lib/model/collections";
import { type DeliveredObject, readPart } from "@/lib/model/description";
import { digest } from "@/lib/model/digest";
import { type Feed, feedKey } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { VALET } from "@/lib/model/kinds/define";
import { byText, keyOf } from "@/lib/model/object";
import type { Rule } from "@/lib/model/resources";
import { counted } from "@/lib/model/wording";
import { hasPods, podOf } from "@/lib/model/workload";
import { toYaml } from "@/lib/model/yaml-write";
import type { Context } from "./context";
import { visibleState } from "./hub-view";
import { labelText, pageOf, select, some } from "./lists";
import { sourceOn } from "./node-groups";
import type { Entry } from "./triage";

const SHOWN = 20;

interface Judged extends State {
  cluster: Cluster;
  rule: Rule;
  source?: Feed;
}

const digestOf = oncePerObject((rule: Rule) => digest(rule));

function feedFor(rule: Rule): Feed {
  return { apiVersion: VALET, kind: kindOfRule(rule), namespace: rule.namespace, name: rule.name };
}

function rulesOn(state: HubState, cluster: Cluster): Judged[] {
  const report = state.inventories.get(cluster.key)?.spec;
  const stateOf = (rule: Rule): State => {
    if (cluster.health !== "Ready") return { health: "Unknown", message: cluster.message };
    const obstacle = obstacleTo(rule, report);
    if (obstacle) return failed(obstacle);
    if (rule.namespace && !isRuled(report?.rules, rule.namespace))
      return failed(whyUnruled(report?.rules?.optIn, rule.namespace));
    return report?.webhook ? READY : progressing("The webhook is being set up.");
  };
  return (report?.rules?.items ?? []).map((rule) => ({
    ...stateOf(rule),
    cluster,
    rule,
    source: sourceOn(state, cluster, feedFor(rule)),
  }));
}

export function whyUnruled(optIn: boolean | undefined, namespace: string): string {
  if (isSystemNamespace(namespace))
    return `${namespace} is a system namespace, in which no rule applies.`;
  return optIn
    ? `Rules are opt-in here: the namespace ${namespace} needs the label ${OPT_IN}, and not ${OPT_OUT}.`
    : `The namespace ${namespace} has the label ${OPT_OUT}.`;
}

function idOf({ rule, health, message, source }: Judged): string {
  return `${digestOf(rule)} ${health} ${message} ${source && feedKey(source)}`;
}

export function listRules(
  { fleet }: Context,
  query: InputOf<typeof contract.listRules>,
): OutputOf<typeof contract.listRules> {
  const state = visibleState(fleet);
  const clusters = fleetOf(state).filter(({ key }) => !query.cluster || key === query.cluster);
  const all = clusters
    .flatMap((cluster) => rulesOn(state, cluster))
    .filter(({ health }) => !query.health || health === query.health);
  const selected = select([...groupBy(all, idOf).values()], query, {
    text: (same) =>
      [
        keyOf(same[0].rule),
        labelText(same[0].rule.spec.targetLabels),
        ...same.map(({ cluster }) => cluster.name),
      ].join(" "),
    labels: ([{ rule }]) => rule.spec.targetLabels,
    order: ([{ health, rule, cluster }]) => [
      query.sort === "health" ? -severity(health) : 0,
      rule.namespace ?? "",
      rule.name,
      cluster.key,
    ],
  });
  const gaps = clusters.flatMap(({ key, name }) => {
    const { unserved = [], rules } = state.inventories.get(key)?.spec ?? {};
    const messages = [
      ...unserved
        .filter(({ kind }) => isRuleKind({ apiVersion: VALET, kind }))
        .map(({ message }) => `Berth applies no rules here. ${message}`),
      ...(rules?.omitted
        ? [
            `${counted(rules.omitted, "more rule")} apply, which neither this list nor placement knows of.`,
          ]
        : []),
    ];
    return [...new Set(messages)].map((message) => ({ cluster: name, message }));
  });
  return {
    ...pageOf(selected, query, (same) => rowOf(state, same)),
    gaps: some(gaps, 5, (gap) => gap),
  };
}

function rowOf(state: HubState, same: [Judged, ...Judged[]]): contract.RuleRow {
  const [first] = same;
  const { rule, health, message, source } = first;
  const { apiVersion, kind, ...metadata } = feedFor(rule);
  const matched = same
    .slice(0, SHOWN)
    .flatMap(({ cluster }) => workloadsMatching(state, cluster, rule));
  return {
    id: digest(idOf(first)),
    rule: feedFor(rule),
    health,
    message,
    source,
    clusters: some(same, SHOWN, ({ cluster: { namespace, name } }) => ({ namespace, name })),
    targets: Object.entries(rule.spec.targetLabels ?? {}).map((pair) => pair.join("=")),
    sets: fieldsSetBy(rule.spec),
    workloads: some(uniqueBy(matched, feedKey).sort(byText(feedKey)), SHOWN, (feed) => feed),
    yaml: toYaml({ apiVersion, kind, metadata, spec: rule.spec }),
  };
}

function deliveredTo(state: HubState, { key }: Cluster): DeliveredObject[] {
  return state.descriptions
    .by("cluster", key)
    .flatMap((description) => readPart(description)?.objects ?? []);
}

function workloadsMatching(state: HubState, cluster: Cluster, rule: Rule): Feed[] {
  const report = state.inventories.get(cluster.key)?.spec.rules;
  const alone = new Map([[rule.namespace ?? "", [rule]]]);
  const isMatched = ({ feed, object }: DeliveredObject): boolean =>
    hasPods(feed) &&
    isRuled(report, feed.namespace ?? "") &&
    !isExempt(podOf(object)) &&
    rulesFor(alone, podOf(object)).length > 0;
  return deliveredTo(state, cluster)
    .filter(isMatched)
    .map(({ feed }) => feed);
}

/** For the overview. A kind that is not served counts once the hub delivers an object of it. */
export function policyEntries(state: HubState, cluster: Cluster): Entry[] {
  const { webhook, rules, unserved = [] } = state.inventories.get(cluster.key)?.spec ?? {};
  if (cluster.health !== "Ready") return [];
  const type = rules?.items.length ? "rules" : "cluster";
  const subject = { type, namespace: cluster.namespace, name: cluster.name } as const;
  const flawed = rules?.items.find(({ spec }) => flawOf(spec));
  const idle = unserved.find(({ kind }) =>
    deliveredTo(state, cluster).some(({ feed }) => feed.kind === kind),
  );
  const entry = (cause: string, message: string): Entry => ({
    state: "Failed",
    cause,
    subject,
    message,
  });
  return [
    webhook?.message &&
      entry(
        rules?.items.length ? "Pod rules are not in force" : "The pod webhook is out of reach",
        webhook.message,
      ),
    flawed && entry("A pod rule is invalid", `${keyOf(flawed)}: ${flawOf(flawed.spec)}`),
    idle && entry("Berth does not carry out a node policy", `${idle.kind}: ${idle.message}`),
  ].flatMap((each) => each || []);
}
