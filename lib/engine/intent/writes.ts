import type { Secret } from "@/lib/model/core-resources";
import { sameJson } from "@/lib/model/digest";
import { type Feed, feedKey, feedOf, objectIdentity } from "@/lib/model/feed";
import { type HubState, reserved, type TableName, tableNameOf } from "@/lib/model/hub-state";
import { ANNOTATION, LABEL, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { manifestNames, validLabels } from "@/lib/model/names";
import { type AnyObject, keyOf, type KubeObject, splitApiVersion } from "@/lib/model/object";
import {
  hubKindOf,
  type ManagedCluster,
  manifests,
  type OverrideSpec,
  type Subscription,
  type SubscriptionSpec,
} from "@/lib/model/resources";
import { sealFeed, unsealFeed } from "@/lib/model/sealed";
import { InputError, type InputIssue, type InputObject } from "@/lib/model/source";
import { isDivisible } from "@/lib/model/workload";
import { type Complain, unmaskFeed, unmaskOverride } from "../diff/mask";
import { labelsOf } from "../placement/cluster";
import { askingForRebalance } from "../placement/rebalance";
import { goesByRoom, inTurn } from "../placement/turns";

/** One write to the hub that a user asks for. */
export interface HubWrite {
  /** As the user knows it: a feed as itself, not as its Manifest. */
  subject: Feed;
  table: TableName;
  action: "Delete" | "Create" | "Update" | "Unchanged" | "Absent";
  /** The hub object as it is stored, and as it is to be stored. */
  before?: AnyObject;
  after?: AnyObject;
  /** A Secret feed's data, to be stored first. */
  secret?: Secret;
  input?: InputObject;
  /** The Subscription that takes free room on this write. Such writes must keep their order. */
  claimant?: Subscription;
}

export function isOverrideTable(table: TableName): boolean {
  return table === "globalizations" || table === "localizations";
}

export function tableFor(subject: Feed): TableName {
  return (hubKindOf(subject)?.userWritten && tableNameOf(subject)) || "manifests";
}

/** The hub object behind something that a user wrote. A feed is found under any API version. */
export function storedObject(state: HubState, subject: Feed): AnyObject | undefined {
  const table = tableFor(subject);
  const stored =
    table === "manifests"
      ? state.manifests.by("identity", objectIdentity(subject))[0]
      : state[table].get(keyOf(subject));
  return stored as AnyObject | undefined;
}

const BOOKKEEPING: string[] = [ANNOTATION.author, ANNOTATION.authored, ANNOTATION.lastApplied];

/** What its user wrote of a hub object: for a Manifest, the feed. A Secret stays sealed. */
export function writtenPart(stored: AnyObject): AnyObject {
  if (stored.kind === manifests.kind) return stored.template as AnyObject;
  const {
    apiVersion,
    kind,
    metadata: { name, namespace, labels, annotations = {} },
    spec,
  } = stored;
  const own = Object.entries(annotations).filter(([key]) => !BOOKKEEPING.includes(key));
  const metadata = {
    name,
    namespace,
    labels,
    annotations: own.length > 0 ? Object.fromEntries(own) : undefined,
  };
  return { apiVersion, kind, metadata, spec };
}

/** The writes that store some objects, in the order in which they must be made. */
export function writesToApply(state: HubState, inputs: InputObject[]): HubWrite[] {
  const issues: InputIssue[] = [];
  const takenNames = new Set<string>();
  const writes = inputs.map((input): HubWrite => {
    const complain: Complain = (path, message) => issues.push({ ...input.locate(path), message });
    const subject = feedOf(input.object);
    const table = tableFor(subject);
    const before = storedObject(state, subject);
    const stored =
      table === "manifests"
        ? manifestFor(state, input.object, before, takenNames, complain)
        : { after: hubObjectFor(table, input.object, before, complain) };
    const isSame =
      before &&
      sameJson(writtenPart(before), writtenPart(stored.after)) &&
      (!stored.secret || state.secrets.get(keyOf(stored.secret.metadata)));
    return {
      subject,
      table,
      input,
      before,
      ...stored,
      claimant: claimantOf(state, subject, stored.after),
      action: isSame ? "Unchanged" : before ? "Update" : "Create",
    };
  });
  if (issues.length > 0) throw new InputError(issues);
  return writes.sort((a, b) => turnOf(a) - turnOf(b) || byClaim(a, b));
}

function claimantOf(state: HubState, subject: Feed, after: KubeObject): Subscription | undefined {
  const users = isDivisible(subject) ? state.subscriptions.by("feed", feedKey(subject)) : [];
  return (tableFor(subject) === "subscriptions" ? [after as Subscription] : users)
    .filter(goesByRoom)
    .sort(inTurn)[0];
}

/** Those that go by free room come last, so that they can allow for the others. */
function byClaim({ claimant: a }: HubWrite, { claimant: b }: HubWrite): number {
  return a && b ? inTurn(a, b) : Number(Boolean(a)) - Number(Boolean(b));
}

/** The writes that ask for some Subscriptions' replicas to be placed afresh. */
export function writesToRebalance(subscriptions: Subscription[]): HubWrite[] {
  return subscriptions.toSorted(inTurn).map((before) => ({
    subject: feedOf(before),
    table: "subscriptions",
    action: "Update",
    before: before as KubeObject as AnyObject,
    after: askingForRebalance(writtenPart(before as KubeObject as AnyObject), before),
    claimant: before,
  }));
}

/**
 * Kubernetes writes one object at a time, and controllers act in between. In this order, overrides
 * precede the updates that they ride with, new content reaches no cluster that the same change
 * takes out of a Subscription, and an object that moves is claimed before it is dropped.
 */
function turnOf({ table, before, after }: HubWrite): number {
  if (isOverrideTable(table)) return 0;
  if (table === "clusters") return 2;
  if (table !== "subscriptions") return before ? 4 : 1;
  if (!before) return 5;
  const [old = [], next = []] = [before, after].map((each) =>
    (each?.spec as SubscriptionSpec).feeds.map(feedKey),
  );
  return old.every((feed) => next.includes(feed)) ? 3 : 6;
}

/** Subscriptions go first, so that none is left pointing at a feed that has gone. */
export function writesToDelete(state: HubState, subjects: Feed[]): HubWrite[] {
  const writes = subjects.map((subject): HubWrite => {
    const before = storedObject(state, subject);
    return { subject, table: tableFor(subject), before, action: before ? "Delete" : "Absent" };
  });
  return writes.sort(
    (a, b) => Number(b.table === "subscriptions") - Number(a.table === "subscriptions"),
  );
}

function manifestFor(
  state: HubState,
  written: AnyObject,
  before: AnyObject | undefined,
  takenNames: Set<string>,
  complain: Complain,
): { after: AnyObject; secret?: Secret } {
  const open = (feed: AnyObject): AnyObject => unsealFeed(state.secrets, RESERVED_NAMESPACE, feed);
  const unmasked = unmaskFeed(open(written), () => before && open(writtenPart(before)), complain);
  const { object: template, secret } = sealFeed(state.secrets, RESERVED_NAMESPACE, unmasked);

  const feed = feedOf(written);
  const names = manifestNames(feed);
  // Clusternet's names leave out the API group, so two feeds can ask for the same one.
  const free = names.find((name) => !takenNames.has(name) && !state.manifests.get(reserved(name)));
  const name = before?.metadata.name ?? free ?? names[0];
  takenNames.add(name);

  const { group, version } = splitApiVersion(feed.apiVersion);
  const labels = validLabels({
    [LABEL.configGroup]: group,
    [LABEL.configVersion]: version,
    [LABEL.configKind]: feed.kind,
    [LABEL.configName]: feed.name,
    [LABEL.configNamespace]: feed.namespace ?? "",
  });
  // kubectl's copy of a hand-written Manifest would go on holding a Secret's data.
  const { [ANNOTATION.lastApplied]: copy, ...annotations } = before?.metadata.annotations ?? {};
  const metadata = {
    namespace: RESERVED_NAMESPACE,
    name,
    labels: { ...before?.metadata.labels, ...labels },
    annotations,
  };
  return {
    after: { apiVersion: manifests.apiVersion, kind: manifests.kind, metadata, template },
    secret,
  };
}

function hubObjectFor(
  table: TableName,
  written: AnyObject,
  before: AnyObject | undefined,
  complain: Complain,
): AnyObject {
  if (isOverrideTable(table)) {
    return {
      ...written,
      spec: unmaskOverride(
        written.spec as OverrideSpec,
        before?.spec as OverrideSpec | undefined,
        complain,
      ),
    };
  }
  // A file that knows nothing of an earlier rebalance is no edit of the Subscription.
  const rebalance = before?.metadata.annotations?.[ANNOTATION.rebalance];
  if (rebalance) {
    const annotations = { [ANNOTATION.rebalance]: rebalance, ...written.metadata.annotations };
    return { ...written, metadata: { ...written.metadata, annotations } };
  }
  if (table !== "clusters") return written;
  return {
    ...written,
    metadata: { ...written.metadata, labels: labelsOf(written as KubeObject as ManagedCluster) },
  };
}
