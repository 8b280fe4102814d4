import type { Secret } from "@/lib/model/core-resources";
import { digest, sameJson } from "@/lib/model/digest";
import { isSecret } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { overrideKey, overrideRevisionName } from "@/lib/model/names";
import { byWriteOrder, keyOf } from "@/lib/model/object";
import {
  type Override,
  type OverrideEntry,
  type OverrideName,
  type OverrideRevision,
  overrideRevisions,
  type OverrideSpec,
} from "@/lib/model/resources";
import { seal, unseal } from "@/lib/model/sealed";
import { authorOf, namedAuthorOf } from "../authorship";
import { policyOf } from "./policy";

export function liveOverride(state: HubState, name: OverrideName): Override | undefined {
  const table = name.kind === "Localization" ? state.localizations : state.globalizations;
  const override = table.get(keyOf(name));
  return override?.metadata.deletionTimestamp ? undefined : override;
}

/** Oldest first. */
export function historyOf(state: HubState, name: OverrideName): OverrideRevision[] {
  return state.overrideRevisions
    .by("override", overrideKey(name))
    .sort((a, b) => a.spec.sequence - b.spec.sequence || byWriteOrder(a, b));
}

export interface NewRevision {
  revision: OverrideRevision;
  /** To be stored first, if the override is about a Secret. */
  secret?: Secret;
}

/**
 * The revision that an override's history lacks, if the override was created, edited or deleted
 * since the last one. `deleter` is the author of a deletion, which no object is left to name.
 */
export function nextRevision(
  state: HubState,
  name: OverrideName,
  deleter?: string,
): NewRevision | undefined {
  const latest = historyOf(state, name).at(-1)?.spec;
  const sequence = (latest?.sequence ?? 0) + 1;
  const needsApproval = policyOf(state) === "Required" || undefined;
  const override = liveOverride(state, name);
  if (!override) {
    if (!latest || latest.deleted) return undefined;
    return {
      revision: revisionOf({ ...latest, sequence, deleted: true, author: deleter, needsApproval }),
    };
  }

  const { content, secret } = sealPatches(state, name, override.spec);
  const secretRef = secret?.metadata.name;
  if (
    latest &&
    !latest.deleted &&
    latest.secretRef === secretRef &&
    sameJson(latest.content, content)
  )
    return undefined;
  return {
    revision: revisionOf({
      override: name,
      sequence,
      author: (needsApproval ? namedAuthorOf : authorOf)(override),
      needsApproval,
      content,
      secretRef,
    }),
    secret,
  };
}

function revisionOf(spec: OverrideRevision["spec"]): OverrideRevision {
  const { apiVersion, kind } = overrideRevisions;
  const content = digest([spec.content, spec.secretRef, spec.deleted]);
  const name = overrideRevisionName(spec.override, spec.sequence, content);
  return { apiVersion, kind, metadata: { namespace: RESERVED_NAMESPACE, name }, spec };
}

/** Whatever patches a Secret is secret data too. */
function sealPatches(
  state: HubState,
  name: OverrideName,
  spec: OverrideSpec,
): { content: OverrideSpec; secret?: Secret } {
  if (!isSecret(spec.feed)) return { content: spec };
  const { overrides = [], ...content } = spec;
  return { content, secret: seal(state.secrets, RESERVED_NAMESPACE, overrideKey(name), overrides) };
}

export function patchesOf(state: HubState, { spec }: OverrideRevision): OverrideEntry[] {
  if (!spec.secretRef) return spec.content.overrides ?? [];
  return unseal(
    state.secrets,
    RESERVED_NAMESPACE,
    overrideKey(spec.override),
    spec.secretRef,
  ) as OverrideEntry[];
}

/** Whether an override says now what it said in this revision. */
export function isCurrent(state: HubState, { spec }: OverrideRevision): boolean {
  const latest = historyOf(state, spec.override).at(-1)?.spec;
  return (
    latest !== undefined &&
    !latest.deleted &&
    latest.secretRef === spec.secretRef &&
    sameJson(latest.content, spec.content)
  );
}
