import { customResourceDefinitions } from "./core-resources";
import { feedOf, objectIdentity } from "./feed";
import { type AnyObject, dig, type KubeObject, splitApiVersion } from "./object";
import { hubKindOf, nodeKindOf, type Subscription, subscriptions } from "./resources";
import { type Scope, scopeOf } from "./scope";

/** Gives namespaced objects that name no namespace this one, and takes it from all others. */
export function settleNamespaces(objects: AnyObject[], namespace: string): void {
  const defined = definedScopes(objects);
  const named = namedFeeds(objects);
  for (const object of objects) {
    const { metadata } = object;
    const scope = knownScope(object) ?? defined.get(groupAndKind(object));
    if (scope === "Cluster") delete metadata.namespace;
    // Where the scope is unknown, the way in which a Subscription names the object is the only clue.
    else if (scope || named.has(objectIdentity({ ...feedOf(object), namespace }))) {
      metadata.namespace ??= namespace;
    }
  }
}

function knownScope(object: AnyObject): Scope | undefined {
  const kind = hubKindOf(object) ?? nodeKindOf(object);
  if (kind) return kind.namespaced ? "Namespaced" : "Cluster";
  return scopeOf(object.apiVersion, object.kind);
}

function groupAndKind({ apiVersion, kind }: { apiVersion: string; kind: string }): string {
  return `${splitApiVersion(apiVersion).group}/${kind}`;
}

function definedScopes(objects: AnyObject[]): Map<string, Scope> {
  const scopes = new Map<string, Scope>();
  for (const object of objects) {
    if (groupAndKind(object) !== groupAndKind(customResourceDefinitions)) continue;
    const [group, kind] = [dig(object, "spec", "group"), dig(object, "spec", "names", "kind")];
    const scope = dig(object, "spec", "scope");
    if (typeof group !== "string" || typeof kind !== "string") continue;
    if (scope === "Namespaced" || scope === "Cluster") scopes.set(`${group}/${kind}`, scope);
  }
  return scopes;
}

function namedFeeds(objects: KubeObject[]): Set<string> {
  const apps = objects.filter((object) => hubKindOf(object) === subscriptions);
  return new Set(apps.flatMap((app) => (app as Subscription).spec.feeds.map(objectIdentity)));
}
