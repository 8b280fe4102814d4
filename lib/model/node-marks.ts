/** The keys that a NodeAssignmentGroup writes to nodes, each as a label and as a taint. */
export const GROUP_PREFIX = "nag.assignments.kube-valet.io/";
export const PACK_LEFT_PREFIX = "nag.packleft.scheduling.kube-valet.io/";

/** A node with this label set to `true` belongs to no group. */
export const PROTECTED_NODE = "nags.kube-valet.io/protected";

export const GROUP_FINALIZERS = [
  "nag.finalizer.kube-valet.io",
  "packleft.nag.finalizer.kube-valet.io",
];

/** From the most open to the least. */
export const PACK_STATES = ["Use", "Avoid", "Deny"] as const;
export type PackState = (typeof PACK_STATES)[number];
