/** The hub namespace that holds Manifests, snapshots and override revisions. */
export const RESERVED_NAMESPACE = "clusternet-reserved";

/** The Secret, in a cluster's hub namespace, with which Berth reaches a Push member. */
export const PUSH_SECRET = "child-cluster-deployer";

/** The Secret, in the reserved namespace, whose `key` goes into every hash of secret data. */
export const HUB_KEY_SECRET = "berth-hub-key";

export const FINALIZER = "apps.clusternet.io/finalizer";

export const WORK_FINALIZER = "cluster.open-cluster-management.io/manifest-work-cleanup";

export const LABEL = {
  clusterId: "clusters.clusternet.io/cluster-id",
  clusterName: "clusters.clusternet.io/cluster-name",
  createdBy: "clusternet.io/created-by",
  configGroup: "apps.clusternet.io/config.group",
  configVersion: "apps.clusternet.io/config.version",
  configKind: "apps.clusternet.io/config.kind",
  configName: "apps.clusternet.io/config.name",
  configNamespace: "apps.clusternet.io/config.namespace",
  configUid: "apps.clusternet.io/config.uid",
  subscriptionName: "apps.clusternet.io/subs.name",
  subscriptionNamespace: "apps.clusternet.io/subs.namespace",
  subscriptionUid: "apps.clusternet.io/subs.uid",
  /** On the immutable Secrets that hold what other hub objects only refer to. */
  sealed: "berth.dev/sealed",
  /** On delivered objects, so that an agent watches only those. */
  delivered: "berth.dev/delivered",
  /** On the pod of the replica that runs the controllers, for a Service that must reach only it. */
  leader: "berth.dev/leader",
  /** On a ManagedCluster whose agent is simulated, so that selectors can tell it from real ones. */
  simulated: "berth.dev/simulated",
  /** On the RoleBindings under which helm runs for a Grant. */
  grant: "berth.dev/grant",
  /** On the CRDs and policies that `berth install` owns. */
  managedBy: "app.kubernetes.io/managed-by",
} as const;

export const ANNOTATION = {
  ownedByDescription: "apps.clusternet.io/owned-by-description",
  skipValidating: "apps.clusternet.io/skip-validating",
  lastApplied: "kubectl.kubernetes.io/last-applied-configuration",
  clusternetLastApplied: "clusternet.io/last-applied-configuration",
  /** Who wrote an object through Berth. */
  author: "berth.dev/author",
  /** A hash of what the author wrote. An edit by another tool outdates it, and so the author. */
  authored: "berth.dev/authored",
  /** When the last change through Berth was made, and by whom. The log of activity goes by it. */
  changedBy: "berth.dev/changed-by",
  /** On a feed: delete it with its app, even if its kind is normally left behind. */
  prune: "berth.dev/prune",
  /** On a Subscription: Berth is writing a change to it, and it must wait for the whole. */
  applying: "berth.dev/applying",
  /** On a Subscription: raising this number places its Dynamic replicas afresh. */
  rebalance: "berth.dev/rebalance",
  /** On a Subscription, a ManifestWork or a ManagedCluster: "true" stops every write to members. */
  paused: "berth.dev/paused",
  /** On a Subscription: its next revision is a rollback. */
  restores: "berth.dev/restores",
  /** On a stored Secret feed: the name of the sealed Secret that holds its data. */
  secretRef: "berth.dev/secret-ref",
  /** On a Base or Description: `namespace/name` of its Subscription. Labels are too short for it. */
  subscription: "berth.dev/subscription",
  /** On a Description: the snapshots that it was rendered from. */
  sources: "berth.dev/sources",
  /** On an OverrideRevision: the hub's resource version by which its edit had been made. */
  writtenBy: "berth.dev/written-by-version",
  /** On a delivered object: a hash of what was last applied. */
  appliedHash: "berth.dev/applied-hash",
  /** On a ManagedCluster: the hub's ID, for a Pull agent, which cannot read the Hub object. */
  hubId: "berth.dev/hub-id",
  /** On a ManagedCluster: the UID of its member's namespace kube-system. */
  memberUid: "berth.dev/member-uid",
  /** On a ManagedCluster: "remove-workloads" empties it, and then takes it out of the fleet. */
  leaving: "berth.dev/leaving",
  /** On the Hub: which release's CRDs, roles and policies are installed. */
  installLevel: "berth.dev/install-level",
  /** On the Hub: a restore is under way, and no controller may act. */
  restoring: "berth.dev/restoring",
  /** On the Hub: when the last object of a backup was written, and by whom. */
  restored: "berth.dev/restored",
  /** On the Hub, and copied for Pull agents: the kinds that another system serves there. */
  foreignKinds: "berth.dev/foreign-kinds",
  /** On a ManagedCluster: "kubelets", or "agent" if there is no cluster behind it at all. */
  simulated: "berth.dev/simulated",
  /** On a sandbox's ManagedCluster: "true" switches the member's API server off. */
  outage: "berth.dev/outage",
  /** On a sandbox's ManagedCluster: the images that crash on the member, with commas between. */
  crashingImages: "berth.dev/crashing-images",
  /** On a ManagedCluster: "cordoned" or "draining". */
  maintenance: "berth.dev/maintenance",
  /** On a Subscription: "true" lets a drain or a failover move its StatefulSets. */
  moveStateful: "berth.dev/move-stateful",
  /** On a delivered workload that takes over replicas: the count that its autoscaler must reach. */
  floor: "berth.dev/floor",
  /** Once the other clusters have given theirs up: when that floor ends. */
  floorUntil: "berth.dev/floor-until",
} as const;

export const REGION = "topology.kubernetes.io/region";

export const TAINT = {
  unschedulable: "clusters.clusternet.io/unschedulable",
  unreachable: "berth.dev/unreachable",
  cordoned: "berth.dev/cordoned",
  draining: "berth.dev/draining",
} as const;

/** In the annotation `changedBy`, the name follows an ISO time and a space. */
export const STAMP_TIME_LENGTH = 25;
