import { configMaps } from "@/lib/model/core-resources";
import type { Kind } from "@/lib/model/kinds/define";
import { ANNOTATION, FINALIZER, RESERVED_NAMESPACE, STAMP_TIME_LENGTH } from "@/lib/model/labels";
import { dig } from "@/lib/model/object";
import {
  activityRecords,
  approvals,
  bases,
  descriptions,
  feedInventories,
  feedSnapshots,
  globalizations,
  HUB_NAME,
  hubKinds,
  hubs,
  imageInspections,
  localizations,
  overrideRevisions,
  rolloutActions,
  rolloutPolicies,
  subscriptionRevisions,
} from "@/lib/model/resources";
import { objectsOf, type Policy, rule } from "./admission-policy";
import type { Owned } from "./install-owned";

/** A ConfigMap that exists while the approval policy is Required. */
export const REQUIRED_MARKER = { namespace: RESERVED_NAMESPACE, name: "berth-approval-required" };

const everyWrite = (kind: Kind): object => rule(kind, ["CREATE", "UPDATE"]);

/** CEL for an annotation's value, which is empty where there is none. */
function annotation(object: "object" | "oldObject", key: string): string {
  return `(${object} == null ? '' : ${object}.metadata.?annotations[?'${key}'].orValue(''))`;
}

function setsAnnotation(key: string): string {
  const value = annotation("object", key);
  return `(${value} != '' && ${value} != ${annotation("oldObject", key)})`;
}

function isHeld(object: "object" | "oldObject"): string {
  return `('${FINALIZER}' in ${object}.metadata.?finalizers.orValue([]))`;
}

const SAME_SPEC = "object.spec == oldObject.spec";
const ONLY_BERTH = 'It takes the verb "reconcile" on hubs.berth.dev.';
const isBerth = {
  name: "isBerth",
  expression: "authorizer.group('berth.dev').resource('hubs').check('reconcile').allowed()",
};

const author: Policy = {
  name: "berth-author",
  rules: [...hubKinds.filter((kind) => kind.userWritten), hubs].map(everyWrite),
  condition: [ANNOTATION.changedBy, ANNOTATION.author, ANNOTATION.authored]
    .map(setsAnnotation)
    .join(" || "),
  validations: [
    {
      expression: `!${setsAnnotation(ANNOTATION.changedBy)} || ${annotation("object", ANNOTATION.changedBy)}.substring(${STAMP_TIME_LENGTH}) == request.userInfo.username`,
      reason: "Forbidden",
      message: `The annotation ${ANNOTATION.changedBy} must name the requesting user. Leave it out.`,
    },
    {
      expression: [
        `!(${setsAnnotation(ANNOTATION.author)} || ${setsAnnotation(ANNOTATION.authored)})`,
        `${annotation("object", ANNOTATION.author)} == request.userInfo.username`,
      ].join(" || "),
      reason: "Forbidden",
      message: `The annotation ${ANNOTATION.author} must name the requesting user.`,
      messageExpression: `'The annotation ${ANNOTATION.author} must name the requesting user, ' + request.userInfo.username + '.'`,
    },
  ],
};

const SIGN = `Under the approval policy Required, set the annotation ${ANNOTATION.author} to your user name`;

/** An author may not approve, so there must be no way to change an override without being named. */
const signature: Omit<Policy, "name"> = {
  rules: [globalizations, localizations].map((kind) => rule(kind, ["CREATE", "UPDATE", "DELETE"])),
  variables: [isBerth],
  validations: [
    {
      expression: [
        "object == null",
        `${annotation("object", ANNOTATION.author)} == request.userInfo.username`,
        `(oldObject != null && ${SAME_SPEC} && ${annotation("object", ANNOTATION.author)} == ${annotation("oldObject", ANNOTATION.author)})`,
      ].join(" || "),
      reason: "Forbidden",
      message: `${SIGN}.`,
      messageExpression: `'${SIGN}, ' + request.userInfo.username + '.'`,
    },
    {
      expression: [
        "object != null",
        `${annotation("oldObject", ANNOTATION.author)} == request.userInfo.username`,
        "has(oldObject.metadata.deletionTimestamp)",
        // A namespace that is being deleted takes its cluster with it.
        "(namespaceObject != null && has(namespaceObject.metadata.deletionTimestamp))",
      ].join(" || "),
      reason: "Forbidden",
      message: `${SIGN} before you delete an override.`,
    },
    {
      // It keeps a deleted override until its deleter is on record.
      expression: `object == null || oldObject == null || !${isHeld("oldObject")} || ${isHeld("object")} || variables.isBerth`,
      reason: "Forbidden",
      message: `Only Berth removes the finalizer ${FINALIZER}. ${ONLY_BERTH}`,
    },
  ],
};

/*
 * After it starts, an API server may take 30 s to learn of a custom kind, and a policy that failed
 * closed meanwhile would stop every write of an override. So the rule is there twice: one reads the
 * Hub, and holds even while Berth is down; one reads a built-in kind, and holds from the start.
 */
const signatureByHub: Policy = {
  ...signature,
  name: "berth-signature",
  parameter: { kind: hubs, at: { name: HUB_NAME } },
  condition: "params.spec.approvalPolicy == 'Required'",
  failurePolicy: "Ignore",
};
const signatureByMarker: Policy = {
  ...signature,
  name: "berth-signature-marker",
  parameter: { kind: configMaps, at: REQUIRED_MARKER },
};

const history = [activityRecords, feedSnapshots, subscriptionRevisions, overrideRevisions];

const immutableHistory: Policy = {
  name: "berth-immutable",
  rules: [...history, approvals, rolloutActions].map((kind) => rule(kind, ["UPDATE"])),
  validations: [
    {
      expression: SAME_SPEC,
      reason: "Invalid",
      message:
        "The spec of a snapshot, a revision, an approval, an action or a record of activity never changes.",
    },
  ],
};

const generated: Policy = {
  name: "berth-generated",
  rules: [bases, descriptions, feedInventories, imageInspections, ...history].map(everyWrite),
  variables: [isBerth],
  validations: [
    {
      expression: `variables.isBerth || (oldObject != null && ${SAME_SPEC})`,
      reason: "Forbidden",
      message: `Only Berth creates this kind or changes its spec. ${ONLY_BERTH}`,
    },
    {
      expression: `variables.isBerth || ${annotation("object", ANNOTATION.sources)} == ${annotation("oldObject", ANNOTATION.sources)}`,
      reason: "Forbidden",
      message: `Only Berth writes the annotation ${ANNOTATION.sources}. ${ONLY_BERTH}`,
    },
  ],
};

/** A ride in a status releases a revision, and a stage in one has opened, so writing either would get round an approval. */
const releases: Policy = {
  name: "berth-releases",
  rules: [overrideRevisions, rolloutPolicies].map((kind) => rule(kind, ["UPDATE"], "status")),
  variables: [isBerth],
  validations: [
    {
      expression: "variables.isBerth",
      reason: "Forbidden",
      message: `Only Berth writes the status of an OverrideRevision or a RolloutPolicy. ${ONLY_BERTH}`,
    },
  ],
};

const operator: Policy = {
  name: "berth-operator",
  rules: [rule(rolloutActions, ["CREATE"])],
  validations: [
    {
      expression: "object.spec.user == request.userInfo.username",
      reason: "Forbidden",
      message: "spec.user must name the requesting user.",
    },
  ],
};

export const APPROVER_POLICY = "berth-approver";

const approver: Policy = {
  name: APPROVER_POLICY,
  rules: [rule(approvals, ["CREATE"])],
  validations: [
    {
      expression: "object.spec.approver == request.userInfo.username",
      reason: "Forbidden",
      message: "spec.approver must name the requesting user.",
      messageExpression:
        "'spec.approver must name the requesting user, ' + request.userInfo.username + '.'",
    },
  ],
};

/** The approver's comes last: an install tries that one out to learn that all are in force. */
const POLICIES = [
  author,
  immutableHistory,
  generated,
  releases,
  operator,
  signatureByMarker,
  approver,
];

/** No policy touches the `foreign` kinds. */
export function hubPolicies(foreign: Kind[] = []): Owned[] {
  const isOwn = (each: object): boolean =>
    !foreign.some(({ plural }) => String(dig(each, "resources")).split("/")[0] === plural);
  return POLICIES.map((policy) => ({ ...policy, rules: policy.rules.filter(isOwn) }))
    .filter(({ rules }) => rules.length > 0)
    .flatMap(objectsOf);
}

/** These read the Hub object. A server that meets them before it serves that kind takes 30 s to look again. */
export function conditionalPolicies(): Owned[] {
  return objectsOf(signatureByHub);
}
