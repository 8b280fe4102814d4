import { NAMESPACE_NAME, OTHERS_PODS, SYSTEM_NAMESPACES } from "@/lib/engine/nodes/admission";
import type { KubeClient } from "@/lib/kube/client";
import { builtIn } from "@/lib/model/core-resources";
import { digest } from "@/lib/model/digest";
import type { LabelSelector } from "@/lib/model/kinds/fields";
import { LABEL } from "@/lib/model/labels";
import type { AnyObject, OwnerReference } from "@/lib/model/object";
import type { Route } from "./server";

export const webhookConfigurations = builtIn(
  "admissionregistration.k8s.io/v1",
  "MutatingWebhookConfiguration",
  "mutatingwebhookconfigurations",
  false,
);
export const CONFIGURATION = "berth-pods";

const PROBE_LABEL = "berth.dev/webhook-probe";
const TIMEOUT_SECONDS = 2;

export interface Step {
  name: string;
  namespaces: LabelSelector;
}

/**
 * Each step is an entry of its own. An API server calls them in order, and judges each one's
 * namespaces itself, so a namespace that was labelled a moment ago is never misjudged. The last entry
 * sees only probes. Its path, `probe`, stands for all the others.
 */
export function configurationOf(
  steps: Step[],
  route: Route,
  ownerReferences?: OwnerReference[],
): { object: AnyObject; probe: string } {
  const entry = (name: string, path: string): object => ({
    name: `${name}.pods.berth.dev`,
    clientConfig: route(path),
    rules: [{ apiGroups: [""], apiVersions: ["v1"], resources: ["pods"], operations: ["CREATE"] }],
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    failurePolicy: "Ignore",
    timeoutSeconds: TIMEOUT_SECONDS,
  });
  const isNoProbe = { key: PROBE_LABEL, operator: "DoesNotExist" };
  const isNoSystem = { key: NAMESPACE_NAME, operator: "NotIn", values: SYSTEM_NAMESPACES };
  const entries = steps.map(({ name, namespaces }) => ({
    ...entry(name, name),
    namespaceSelector: {
      ...(Object.keys(namespaces.matchLabels ?? {}).length > 0 && {
        matchLabels: namespaces.matchLabels,
      }),
      matchExpressions: [
        // A server drops an empty list, which would then look like someone's edit.
        ...(namespaces.matchExpressions ?? []).map(({ values, ...test }) =>
          values?.length ? { ...test, values } : test,
        ),
        isNoSystem,
      ],
    },
    objectSelector: { matchExpressions: [...(OTHERS_PODS.matchExpressions ?? []), isNoProbe] },
  }));
  const probe = `probe-${digest(entries)}`;
  const { apiVersion, kind } = webhookConfigurations;
  const metadata = { name: CONFIGURATION, labels: { [LABEL.managedBy]: "berth" }, ownerReferences };
  const objectSelector = { matchLabels: { [PROBE_LABEL]: "true" } };
  const webhooks = [...entries, { ...entry("probe", probe), objectSelector }];
  return { object: { apiVersion, kind, metadata, webhooks }, probe };
}

export async function removeConfiguration(client: KubeClient): Promise<void> {
  const { metadata } = (await client.get(webhookConfigurations, { name: CONFIGURATION })) ?? {};
  if (metadata?.labels?.[LABEL.managedBy] !== "berth") return;
  const preconditions = { resourceVersion: metadata.resourceVersion };
  await client.delete(webhookConfigurations, metadata, { preconditions });
}

/** It is only ever created as a dry run. */
export function probePod(name: string): AnyObject {
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { namespace: "default", name, labels: { [PROBE_LABEL]: "true" } },
    spec: { automountServiceAccountToken: false, containers: [{ name: "probe", image: "probe" }] },
  };
}
