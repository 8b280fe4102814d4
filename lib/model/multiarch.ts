const PREFIX = "multiarch.openshift.io/";

export const CONFIG_NAME = "cluster";
export const GATE = `${PREFIX}scheduling-gate`;
export const PLACEMENT_FINALIZER = `finalizers.${PREFIX}pod-placement`;
export const ARCHITECTURE_LABEL = "kubernetes.io/arch";
export const GLOBAL_PULL_SECRET = { namespace: "openshift-config", name: "pull-secret" };

export const POD_LABEL = {
  /** `not-set`, `gated` or `removed`. */
  gate: GATE,
  /** `not-set` or `set`, as is `preferred`. */
  affinity: `${PREFIX}node-affinity`,
  preferred: `${PREFIX}preferred-node-affinity`,
  single: `${PREFIX}single-arch`,
  multi: `${PREFIX}multi-arch`,
  /** Also the node label, which no node has, that such a pod then requires. */
  none: `${PREFIX}no-supported-arch`,
  /** Also the annotation that says what went wrong. */
  error: `${PREFIX}image-inspect-error`,
  errorCount: `${PREFIX}image-inspect-error-count`,
  fallback: `${PREFIX}fallback-arch`,
} as const;

export const PREFERENCE_SOURCES = `${PREFIX}preferred-affinity-sources`;

/** A pod has this label, empty, for each architecture that all its images support. */
export function supportLabel(architecture: string): string {
  return PREFIX + architecture;
}
