import { bindingOf as binding, type Subject } from "@/lib/kube/rbac";
import { LABEL } from "@/lib/model/labels";

/* What an admin writes to set a team up, as docs/security.md shows it. */

export type { Subject };

/** Without a namespace, for the whole hub. */
export function bindingOf(role: string, subject: Subject, namespace?: string) {
  return binding({ name: `${role}-${subject.name}`, namespace }, role, subject);
}

export function editorBindings(subject: Subject, team: string) {
  return [bindingOf("berth-editor", subject, team), bindingOf("berth-feed-writer", subject)];
}

/** The team delivers into a namespace of its own name. */
export function grantOf(team: string, clusters: string[], more: object = {}) {
  const matchExpressions = [{ key: LABEL.clusterName, operator: "In", values: clusters }];
  return {
    apiVersion: "berth.dev/v1alpha1",
    kind: "Grant",
    metadata: { namespace: team, name: "default" },
    spec: { clusters: { matchExpressions }, targetNamespaces: [team], ...more },
  };
}
