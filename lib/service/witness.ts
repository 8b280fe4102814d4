import { oncePerObject } from "@/lib/model/collections";
import { digest } from "@/lib/model/digest";
import { type HubState, perTable, type TableName } from "@/lib/model/hub-state";
import type { KubeObject } from "@/lib/model/object";
import type { ManagedCluster } from "@/lib/model/resources";
import type { Table } from "@/lib/model/table";

type Rows = Table<KubeObject, string>;

/** A result, and the test of whether another state would give the same. */
export interface Witnessed<T> {
  result: T;
  holdsIn(state: HubState): boolean;
}

/**
 * Runs a pure function of the hub, and notes what it reads. The result holds in any state that
 * answers those reads alike: after unrelated changes, and in another user's view.
 * Of a ManagedCluster's status, the function may use only the conditions and the size.
 */
export function witnessed<T>(state: HubState, compute: (state: HubState) => T): Witnessed<T> {
  const checks: ((state: HubState) => boolean)[] = [];
  const fleet = state.clusters.derived(fingerprintOf);
  const watched = (name: TableName): Rows => {
    const note = <V>(read: (rows: Rows) => V): V => {
      const seen = read(state[name] as Rows);
      // Readers sort lists in place.
      const kept = Array.isArray(seen) ? [...(seen as unknown[])] : seen;
      checks.push((other) => isSame(read(other[name] as Rows), kept));
      return seen;
    };
    return {
      get: (key) => note((rows) => rows.get(key)),
      all: () => note((rows) => rows.all()),
      by: (index, value) => note((rows) => rows.by(index, value)),
      derived: (derive) => note((rows) => rows.derived(derive)),
    };
  };
  return {
    // Heartbeats replace ManagedClusters all the time, so those are compared by content.
    result: compute(perTable((_, name) => (name === "clusters" ? state.clusters : watched(name)))),
    holdsIn: (other) =>
      other.clusters.derived(fingerprintOf) === fleet && checks.every((check) => check(other)),
  };
}

function isSame(a: unknown, b: unknown): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return a === b;
  return a.length === b.length && a.every((row, index) => row === b[index]);
}

const hashOf = oncePerObject(({ metadata, spec, status }: ManagedCluster): bigint => {
  const content = [
    { ...metadata, resourceVersion: "" },
    spec,
    status?.conditions,
    status?.allocatable,
  ];
  return BigInt(`0x${digest(content, 32)}`);
});

/** A sum, so that the order does not count. */
function fingerprintOf(clusters: ManagedCluster[]): bigint {
  return clusters.reduce((total, cluster) => total + hashOf(cluster), 0n);
}
