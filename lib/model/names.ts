import { digest } from "./digest";
import { type Feed, feedKey } from "./feed";
import type { OverrideName } from "./kinds/override";
import { isLabelValue, isSubdomain } from "./name-rules";
import { keyOf, type KubeObject, pluralOf } from "./object";

/** The readable start of a generated name. A hash must follow it, since it loses characters. */
export function stem(text: string, length = 40): string {
  const plain = text.toLowerCase().replace(/[^a-z0-9]+/g, "-");
  return plain.slice(0, length).replace(/^-|-$/g, "") || "x";
}

/** Leaves out the labels whose value an API server would refuse, such as a very long name. */
export function validLabels(labels: Record<string, string | undefined>): Record<string, string> {
  const valid: Record<string, string> = {};
  for (const key in labels) {
    const value = labels[key];
    if (value !== undefined && isLabelValue(value)) valid[key] = value;
  }
  return valid;
}

/** The names that a feed's Manifest may take: Clusternet's, if it is valid, then a unique one. */
export function manifestNames(feed: Feed): [string, ...string[]] {
  const usual = [pluralOf(feed.kind), feed.namespace, feed.name].filter(Boolean).join(".");
  const unique = `${stem(usual, 100)}-${digest(feedKey(feed), 10)}`;
  return isSubdomain(usual) ? [usual, unique] : [unique];
}

export function baseName(subscription: string, cluster: string): string {
  const name = subscription.slice(subscription.indexOf("/") + 1);
  return `${stem(name)}-${digest([subscription, cluster], 10)}`;
}

/** Each deployer's Descriptions count from 1. */
export function descriptionName(base: string, number: number, deployer = "Generic"): string {
  return `${base}-${deployer.toLowerCase()}${number === 1 ? "" : `-${number}`}`;
}

export function snapshotName(object: KubeObject): string {
  return `${stem(`${object.kind}-${object.metadata.name}`)}-${digest(object, 20)}`;
}

export function subscriptionRevisionName(name: string, sequence: number, content: unknown): string {
  return `${stem(name)}-${sequence}-${digest([name, content], 10)}`;
}

export function overrideKey(override: OverrideName): string {
  return `${override.kind}/${keyOf(override)}`;
}

export function overrideNameOf({ kind, metadata: { name, namespace } }: KubeObject): OverrideName {
  return kind === "Localization" ? { kind, namespace, name } : { kind: "Globalization", name };
}

export function overrideRevisionName(
  override: OverrideName,
  sequence: number,
  content: unknown,
): string {
  const prefix = override.kind === "Localization" ? "loc" : "glob";
  return `${prefix}-${stem(override.name)}-${sequence}-${digest([overrideKey(override), content], 10)}`;
}
