import type { Secret } from "@/lib/model/core-resources";
import { sameJson } from "@/lib/model/digest";
import { describe, type Feed, feedOf, objectIdentity } from "@/lib/model/feed";
import { type HubState, reserved, type TableName, tableNameOf } from "@/lib/model/hub-state";
import { APPS } from "@/lib/model/kinds/define";
import { ANNOTATION, LABEL, RESERVED_NAMESPACE } from "@/lib/model/labels";
import { manifestNames, overrideNameOf, validLabels } from "@/lib/model/names";
import { type AnyObject, keyOf, type KubeObject, splitApiVersion } from "@/lib/model/object";
import {
  hubKindOf,
  type ManagedCluster,
  type ManifestWork,
  manifests,
  type OverrideName,
  type OverrideRevision,
  type OverrideSpec,
  type Subscription,
} from "@/lib/model/resources";
import { sealFeed, unsealFeed } from "@/lib/model/sealed";
import { InputError, type InputIssue, type InputObject } from "@/lib/model/source";
import { writtenPart } from "../authorship";
import { type Complain, unmaskFeed, unmaskOverride } from "../diff/mask";
import { patchesOf } from "../overrides/revisions";
import { labelsOf } from "../placement/cluster";
import { askingForRebalance } from "../placement/rebalance";
import type { Problem } from "../problem";
import { movesOf } from "../works/moves";
import { exposuresIn, sealWork } from "../works/secrets";
import { keepingFailover } from "./maintenance-writes";

/** One write to the hub that a user asks for. */
export interface HubWrite {
  /** As the user knows it: a feed as itself, not as its Manifest. */
  subject: Feed;
  table: TableName;
  action: "Delete" | "Create" | "Update" | "Unchanged" | "Absent";
  /** The hub object as it is stored, and as it is to be stored. */
  before?: AnyObject;
  after?: AnyObject;
  /** The sealed data of its Secrets, to be stored first. */
  secrets?: Secret[];
  /** Only these annotations are written. Null removes one. */
  annotations?: Record<string, string | null>;
  input?: InputObject;
  /** What the user should know before it is made. */
  warnings?: Problem[];
}

export function changesHub({ action }: HubWrite): boolean {
  return action !== "Unchanged" && action !== "Absent";
}

export function isOverrideTable(table: TableName): boolean {
  return table === "globalizations" || table === "localizations";
}

export function overridesIn(writes: HubWrite[]): OverrideName[] {
  return writes
    .flatMap(({ table, before, after }) => (isOverrideTable(table) && (after ?? before)) || [])
    .map(overrideNameOf);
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

/** The writes that store some objects, in the order in which they must be made. */
export function writesToApply(state: HubState, inputs: InputObject[]): HubWrite[] {
  const issues: InputIssue[] = [];
  const takenNames = new Set<string>();
  const writes = inputs.map((input): HubWrite => {
    const complain: Complain = (path, message) => issues.push({ ...input.locate(path), message });
    const subject = feedOf(input.object);
    const table = tableFor(subject);
    const before = storedObject(state, subject);
    if (before?.metadata.deletionTimestamp)
      complain(
        [],
        `${describe(subject)} is being deleted, and this would go with it. Apply it once it has gone.`,
      );
    const stored =
      table === "manifests"
        ? manifestFor(state, input.object, before, takenNames, complain)
        : hubObjectFor(state, table, keepingMarks(input.object, before), before, complain);
    const isSame =
      before &&
      sameJson(writtenPart(before), writtenPart(stored.after)) &&
      // Writing a work drops the copy of it that kubectl keeps.
      !(table === "works" && exposuresIn(before as KubeObject as ManifestWork).length > 0) &&
      (stored.secrets ?? []).every(({ metadata }) => state.secrets.get(keyOf(metadata)));
    return {
      subject,
      table,
      input,
      before,
      ...stored,
      action: isSame ? "Unchanged" : before ? "Update" : "Create",
    };
  });
  if (issues.length > 0) throw new InputError(issues);
  return writes.sort((a, b) => turnOf(a) - turnOf(b));
}

/** The writes that ask for some Subscriptions' replicas to be placed afresh. */
export function writesToRebalance(subscriptions: Subscription[]): HubWrite[] {
  return subscriptions.map((before) => ({
    subject: feedOf(before),
    table: "subscriptions",
    action: "Update",
    before: before as KubeObject as AnyObject,
    after: askingForRebalance(writtenPart(before as KubeObject as AnyObject), before),
  }));
}

/**
 * Overrides and policies precede the updates that they bear on, and feeds the Subscriptions that need them.
 * A work that drops objects follows whoever may take them up.
 */
export function turnOf({ table, before, after }: HubWrite): number {
  if (table === "rolloutPolicies") return 0;
  if (table !== "works") return isOverrideTable(table) ? 0 : table === "subscriptions" ? 2 : 1;
  const { gains, drops } = movesOf(
    before as KubeObject as ManifestWork | undefined,
    after as KubeObject as ManifestWork | undefined,
  );
  return !drops ? 1 : gains ? 3 : 4;
}

/** The writes that put earlier revisions' content back into their overrides, which makes new revisions. */
export function writesToRestore(state: HubState, revisions: OverrideRevision[]): HubWrite[] {
  return revisions.map((revision) => {
    const { override, content } = revision.spec;
    const subject = { apiVersion: APPS, ...override };
    const before = storedObject(state, subject);
    const { metadata } = before
      ? writtenPart(before)
      : { metadata: { name: override.name, namespace: override.namespace } };
    const spec = revision.spec.secretRef
      ? { ...content, overrides: patchesOf(state, revision) }
      : content;
    const action = !before ? "Create" : sameJson(before.spec, spec) ? "Unchanged" : "Update";
    return {
      subject,
      table: tableFor(subject),
      action,
      before,
      after: { apiVersion: APPS, kind: override.kind, metadata, spec },
    };
  });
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

type Stored = Pick<HubWrite, "secrets"> & { after: AnyObject };

function manifestFor(
  state: HubState,
  written: AnyObject,
  before: AnyObject | undefined,
  takenNames: Set<string>,
  complain: Complain,
): Stored {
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
    secrets: secret && [secret],
  };
}

const KEPT_MARKS: string[] = [ANNOTATION.rebalance, ANNOTATION.paused, ANNOTATION.maintenance];

/** A file that knows nothing of an earlier rebalance, pause or drain undoes none of them. */
function keepingMarks(written: AnyObject, before: AnyObject | undefined): AnyObject {
  const marks = Object.entries(before?.metadata.annotations ?? {}).filter(([key]) =>
    KEPT_MARKS.includes(key),
  );
  if (marks.length === 0) return written;
  const annotations = { ...Object.fromEntries(marks), ...written.metadata.annotations };
  return { ...written, metadata: { ...written.metadata, annotations } };
}

function hubObjectFor(
  state: HubState,
  table: TableName,
  written: AnyObject,
  before: AnyObject | undefined,
  complain: Complain,
): Stored {
  if (isOverrideTable(table)) {
    const stored = before?.spec as OverrideSpec | undefined;
    const spec = unmaskOverride(written.spec as OverrideSpec, stored, complain);
    return { after: { ...written, spec } };
  }
  if (table === "works") {
    const { work, secrets } = sealWork(
      state.secrets,
      written as KubeObject as ManifestWork,
      before as KubeObject as ManifestWork | undefined,
      complain,
    );
    return { after: { ...work }, secrets };
  }
  if (table !== "clusters") return { after: written };
  const labels = labelsOf(written as KubeObject as ManagedCluster);
  return {
    after: { ...keepingFailover(written, before), metadata: { ...written.metadata, labels } },
  };
}
