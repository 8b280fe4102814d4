import { memoized, oncePerObject } from "@/lib/model/collections";
import { readPart } from "@/lib/model/description";
import type { Feed } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { type AnyObject, byText, keyOf } from "@/lib/model/object";
import {
  type ClusterInventory,
  type Description,
  nodeAssignmentGroups,
  nodeKindOf,
  type Rule,
} from "@/lib/model/resources";
import { matches } from "@/lib/model/selector";
import { fieldsOf, podOf } from "@/lib/model/workload";
import type { ImageFit } from "../../architectures/fit";
import { isExempt } from "../../nodes/admission";
import { applyRules, bookOf, isRuleKind, readRule, ruledNamespaces } from "../../nodes/rules";
import { isRuled, obstacleTo } from "../../nodes/rules-report";
import type { Cluster } from "../cluster";
import { type Needs, needsOf, onlyOn } from "./needs";
import { type Node, nodesOf } from "./nodes";
import { regrouped } from "./regrouped";

/** A feed of the Subscription that is being placed. */
export interface OwnFeed {
  feed: Feed;
  /** Overrides can change it. */
  objectOn(cluster: Cluster): AnyObject;
}

/** The rules that a cluster will have in force. */
interface Regime {
  needsOf(workload: AnyObject): Needs;
}

function regimeOf(inventory: ClusterInventory | undefined, rules: Rule[]): Regime | undefined {
  const book = bookOf(rules.filter((rule) => !obstacleTo(rule, inventory?.spec)));
  if (book.size === 0) return undefined;
  const ruledNeeds = (workload: AnyObject): Needs => {
    const sent = podOf(workload);
    const { pod, rulings } = applyRules(book, sent);
    if (rulings.length === 0 || isExempt(sent)) return needsOf(workload);
    const template = { metadata: pod.metadata, spec: pod.spec };
    return { ...needsOf({ ...workload, spec: { ...fieldsOf(workload.spec), template } }), rulings };
  };
  return { needsOf: memoized(ruledNeeds) };
}

const reportedRegime = oncePerObject((inventory: ClusterInventory) =>
  regimeOf(inventory, inventory.spec.rules?.items ?? []),
);

const rulesIn = oncePerObject((description: Description): Rule[] =>
  (readPart(description)?.objects ?? []).flatMap(({ object }) => readRule(object) ?? []),
);

function carriesRules(description: Description): boolean {
  return rulesIn(description).length > 0;
}

/** What a workload's pods will need once a cluster's webhook has admitted them. */
export class Admission {
  private readonly ownRules: OwnFeed[];
  private readonly ownGroups: OwnFeed[];
  /** A decision asks many times in a row about one cluster. */
  private lastCluster?: Cluster;
  private lastRegime?: Regime;

  constructor(
    private readonly state: HubState,
    private readonly subscription: string,
    private readonly feeds: OwnFeed[],
    private readonly images?: ImageFit,
  ) {
    this.ownRules = feeds.filter(({ feed }) => isRuleKind(feed));
    this.ownGroups = feeds.filter(({ feed }) => nodeKindOf(feed) === nodeAssignmentGroups);
  }

  /** The Subscription's own rules, node groups or images may take room away that others would count. */
  mayNarrow({ key }: Cluster): boolean {
    const inspects = this.images && this.state.inventories.get(key)?.spec.architectures?.scope;
    return this.ownRules.length + this.ownGroups.length > 0 || Boolean(inspects);
  }

  /** With the labels and taints of the groups that come with the workload. */
  nodesOn(cluster: Cluster, inventory: ClusterInventory): Node[] {
    let settled = inventory;
    for (const { objectOn } of this.ownGroups) settled = regrouped(objectOn(cluster))(settled);
    return nodesOf(settled);
  }

  needsOn(cluster: Cluster, workload: AnyObject): Needs {
    const needs = this.ruledNeeds(cluster, workload);
    const architectures = this.images?.architecturesOn(cluster, workload);
    return architectures ? onlyOn(needs, architectures) : needs;
  }

  private ruledNeeds(cluster: Cluster, workload: AnyObject): Needs {
    if (this.lastCluster !== cluster) this.lastRegime = this.regimeOn(cluster);
    this.lastCluster = cluster;
    const regime = this.lastRegime;
    return regime && this.appliesRulesIn(cluster, workload.metadata.namespace ?? "")
      ? regime.needsOf(workload)
      : needsOf(workload);
  }

  private regimeOn(cluster: Cluster): Regime | undefined {
    const inventory = this.state.inventories.get(cluster.key);
    const descriptions = this.state.descriptions.by("load", cluster.key);
    if (this.ownRules.length > 0 || descriptions.some(carriesRules))
      return this.comingRegime(cluster, inventory, descriptions.filter(carriesRules));
    return inventory?.spec.rules && reportedRegime(inventory);
  }

  /** The reported rules, with those that are on their way, less those that this Subscription takes back. */
  private comingRegime(
    cluster: Cluster,
    inventory: ClusterInventory | undefined,
    carriers: Description[],
  ): Regime | undefined {
    const isOwn = (description: Description): boolean =>
      readPart(description)?.subscription === this.subscription;
    const rules = new Map(inventory?.spec.rules?.items.map((rule) => [keyOf(rule), rule]));
    for (const rule of carriers.filter(isOwn).flatMap(rulesIn)) rules.delete(keyOf(rule));
    const coming = [
      ...carriers
        .filter((each) => !isOwn(each))
        .sort(byText(({ metadata }) => metadata.name))
        .flatMap(rulesIn),
      ...this.ownRules.flatMap(({ objectOn }) => readRule(objectOn(cluster)) ?? []),
    ];
    for (const rule of coming) rules.set(keyOf(rule), rule);
    return regimeOf(inventory, [...rules.values()]);
  }

  /** A namespace that comes with the workload may bring a label that opts in or out. */
  private appliesRulesIn(cluster: Cluster, namespace: string): boolean {
    const report = this.state.inventories.get(cluster.key)?.spec.rules;
    const own = this.feeds.find(({ feed }) => feed.kind === "Namespace" && feed.name === namespace);
    const optIn = report?.optIn ?? false;
    const isException =
      own && matches(ruledNamespaces(optIn), own.objectOn(cluster).metadata.labels) === optIn;
    return isException ? optIn : isRuled(report, namespace);
  }
}
