import { configMaps } from "@/lib/model/core-resources";
import type { Terms } from "@/lib/model/grant";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import {
  BYPASS,
  globalizations,
  grants,
  helmCharts,
  localizations,
  manifests,
  rolloutActions,
  rolloutPolicies,
  subscriptions,
} from "@/lib/model/resources";
import { builtInKinds, scopeOf } from "@/lib/model/scope";
import { objectsOf, type Policy, rule } from "./admission-policy";
import type { Owned } from "./install-owned";

/**
 * A ConfigMap with one entry for each Grant. A policy with several parameters must hold for all of
 * them, so it could not ask whether any one Grant covers a feed.
 */
export const GRANT_INDEX = { namespace: RESERVED_NAMESPACE, name: "berth-grants" };

/** An entry of that ConfigMap. */
export function indexEntryOf({ targetNamespaces, customKinds, clusterKinds }: Terms): string {
  return [
    ...targetNamespaces.map((name) => `namespace ${name}`),
    ...(customKinds ?? [])
      .filter(({ group, kind }) => !scopeOf(group ? `${group}/v1` : "v1", kind))
      .map(({ group, kind }) => `custom ${group}/${kind}`),
    ...(clusterKinds ?? []).flatMap(
      ({ group, kind, names }) =>
        names?.map((name) => `cluster ${group}/${kind} ${name}`) ?? `cluster ${group}/${kind}`,
    ),
  ].join("\n");
}

/** These empty a deleted namespace, and collect what has lost its owner. */
const HOUSEKEEPERS = [
  "system:kube-controller-manager",
  "system:serviceaccount:kube-system:namespace-controller",
  "system:serviceaccount:kube-system:generic-garbage-collector",
];

const IS_UNBOUND = [
  `request.userInfo.username in ${JSON.stringify(HOUSEKEEPERS)}`,
  `authorizer.group('berth.dev').resource('grants').check('${BYPASS}').allowed()`,
  "authorizer.group('berth.dev').resource('hubs').check('reconcile').allowed()",
].join(" || ");

const UNLESS_UNBOUND = {
  parameter: { kind: configMaps, at: GRANT_INDEX },
  condition: `!(${IS_UNBOUND})`,
};

const COMMON = [
  { name: "grants", expression: "has(params.data) ? params.data : {}" },
  {
    name: "namespacedKinds",
    expression: JSON.stringify(
      builtInKinds
        .filter(({ scope }) => scope === "Namespaced")
        .map(({ group, kind }) => `${group}/${kind}`),
    ),
  },
];

/** CEL for a feed as a map. `named` has its name and namespace. */
function feedIn(typed: string, named = typed): string {
  const group = `(${typed}.apiVersion.contains('/') ? ${typed}.apiVersion.split('/')[0] : '')`;
  const namespace = `string(${named}.?namespace.orValue(''))`;
  return `{'kind': string(${group} + '/' + ${typed}.kind), 'namespace': ${namespace}, 'name': string(${named}.name)}`;
}

/** `covers` of `lib/model/grant.ts`, for a team and the lines of its entry. */
function covers(feed: string, team: string, lines: string): string {
  const [kind, namespace, name] = ["kind", "namespace", "name"].map((key) => `${feed}['${key}']`);
  const lists = (line: string): string => `(${line}) in ${lines}`;
  const inNamespace = `${lists(`'namespace ' + ${namespace}`)} && (${kind} in variables.namespacedKinds || ${lists(`'custom ' + ${kind}`)})`;
  const onCluster = [
    `(${kind} == '/Namespace' && ${lists(`'namespace ' + ${name}`)})`,
    lists(`'cluster ' + ${kind}`),
    lists(`'cluster ' + ${kind} + ' ' + ${name}`),
  ].join(" || ");
  return `(${kind} == 'apps.clusternet.io/HelmChart' ? ${namespace} == ${team} : ${namespace} != '' ? (${inNamespace}) : (${onCluster}))`;
}

/** For a writer who needed no Grant before an upgrade. */
const REMEDY = `Ask an admin of the hub for a Grant and the role berth-editor in its namespace or, to write for every team, for the verb "${BYPASS}" on grants.berth.dev.`;

const forbid = (expression: string, message: string): Policy["validations"][number] => ({
  expression,
  reason: "Forbidden",
  message,
});

/** One expression has the budget for only two questions to the authorizer, so each gets its own. */
const MOST_HOLDERS = 16;

/** For kinds that all teams keep in one place. `feedOf` gives the feed that an object is about. */
function ofSharedKinds(
  name: string,
  rules: object[],
  feedOf: (object: string) => string,
  first: Policy["validations"][number],
): Policy {
  const holders = `variables.grants.filter(team, [variables.grants[team].split('\\n')].exists(lines, ${covers("variables.feed", "team", "lines")}))`;
  const edits = Array.from({ length: MOST_HOLDERS }, (_, place) => ({
    name: `edits${place}`,
    expression: `size(variables.holders) > ${place} && authorizer.group('apps.clusternet.io').resource('subscriptions').namespace(variables.holders[${place}]).check('update').allowed()`,
  }));
  return {
    name,
    rules,
    ...UNLESS_UNBOUND,
    variables: [
      ...COMMON,
      { name: "subject", expression: "oldObject == null ? object : oldObject" },
      { name: "feed", expression: feedOf("variables.subject") },
      { name: "holders", expression: holders },
      ...edits,
    ],
    // No message names the stored object's feed, which may be another team's.
    validations: [
      first,
      forbid(
        edits.map((each) => `variables.${each.name}`).join(" || "),
        `No Grant of yours covers this feed. ${REMEDY}`,
      ),
      forbid(
        `object == null || ${feedOf("object")} == variables.feed`,
        "Under a Grant, an object stays with its feed. Delete it, and write another.",
      ),
    ],
  };
}

const ALL_WRITES = ["CREATE", "UPDATE", "DELETE"] as const;

const ofManifests = ofSharedKinds(
  "berth-grant-manifests",
  [rule(manifests, [...ALL_WRITES])],
  (object) => feedIn(`${object}.template`, `${object}.template.metadata`),
  forbid(
    `request.namespace == '${RESERVED_NAMESPACE}'`,
    `Manifests belong in the namespace ${RESERVED_NAMESPACE}.`,
  ),
);

const ofOverrides = ofSharedKinds(
  "berth-grant-overrides",
  [globalizations, localizations].map((kind) => rule(kind, [...ALL_WRITES])),
  (object) => feedIn(`${object}.spec.feed`),
  forbid("has(variables.subject.spec.feed)", "Under a Grant, an override must name its feed."),
);

/** For kinds in a team's own namespace. RBAC says who writes there, and anyone who does may delete. */
function ofOwnKind(name: string, rules: object[], validations: Policy["validations"]): Policy {
  const lines = "variables.grants[?request.namespace].orValue('').split('\\n')";
  return {
    name,
    rules,
    ...UNLESS_UNBOUND,
    variables: [...COMMON, { name: "lines", expression: lines }],
    validations: [
      forbid(
        "request.namespace in variables.grants",
        `This namespace has no Grant, so only an admin writes here. ${REMEDY}`,
      ),
      ...validations,
    ],
  };
}

/** What a Grant no longer covers can still be paused. */
const KEEPS_SPEC = "(oldObject != null && object.spec == oldObject.spec)";

const ofSubscriptions = ofOwnKind(
  "berth-grant-subscriptions",
  [rule(subscriptions, ["CREATE", "UPDATE"])],
  [
    forbid(
      `${KEEPS_SPEC} || object.spec.feeds.map(each, ${feedIn("each")}).all(feed, ${covers("feed", "request.namespace", "variables.lines")})`,
      "The Grant of this namespace does not cover all of these feeds.",
    ),
  ],
);

const ofCharts = ofOwnKind(
  "berth-grant-charts",
  [rule(helmCharts, ["CREATE", "UPDATE"])],
  [
    forbid(
      "('namespace ' + object.spec.targetNamespace) in variables.lines",
      "spec.targetNamespace is outside the Grant of this namespace.",
    ),
    forbid(
      "string(object.spec.?chartPullSecret.?namespace.orValue('')) in ['', string(request.namespace)]",
      "Under a Grant, chartPullSecret must be in the chart's own namespace.",
    ),
  ],
);

const ofRollouts = ofOwnKind(
  "berth-grant-rollouts",
  [rule(rolloutPolicies, ["CREATE", "UPDATE"]), rule(rolloutActions, ["CREATE"])],
  [],
);

/** A role that is bound in one namespace must not let a team widen its own Grant. */
const ofGrants: Policy = {
  name: "berth-grant-admins",
  rules: [rule(grants, [...ALL_WRITES])],
  validations: [
    forbid(
      IS_UNBOUND,
      `Only an admin of the whole hub writes Grants. It takes the verb "${BYPASS}" on grants.berth.dev.`,
    ),
  ],
};

const IS_OTHER = `(oldObject == null ? object : oldObject).metadata.name != '${GRANT_INDEX.name}'`;

/** An edit of the index would widen a Grant. Without the index, the policies above let every write through. */
const ofIndex: Policy = {
  name: "berth-grant-index",
  rules: [rule(configMaps, [...ALL_WRITES])],
  namespace: GRANT_INDEX.namespace,
  validations: [
    forbid(
      `${IS_OTHER} || ${IS_UNBOUND}`,
      "Only Berth writes this ConfigMap. Edit the Grants instead.",
    ),
    forbid(
      `${IS_OTHER} || object != null || has(namespaceObject.metadata.deletionTimestamp)`,
      "This ConfigMap keeps teams to their Grants, so it goes only with its namespace.",
    ),
  ],
};

export function grantPolicies(): Owned[] {
  return [
    ofManifests,
    ofOverrides,
    ofSubscriptions,
    ofCharts,
    ofRollouts,
    ofGrants,
    ofIndex,
  ].flatMap(objectsOf);
}
