import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { NodeCount, Taints, Usage } from "@/components/clusters/usage";
import { Standing } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { queries } from "@/lib/client/queries";
import type { ClusterDetail } from "@/lib/contract/clusters";
import { namedBy } from "@/lib/model/object";

/** The tile that the pointer or the focus is on. */
export interface Pointed {
  /** As `namespace/name`. */
  cluster: string;
  box: DOMRect;
}

const WIDTH = 288;
const GAP = 8;
/** A pointer that only passes over a tile asks the server nothing. */
const REST_MS = 120;

/** It floats beside the tile, on the side that has more room. */
export function ClusterCard({ cluster, box }: Pointed): ReactNode {
  const [rested, setRested] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setRested(cluster), REST_MS);
    return () => clearTimeout(timer);
  }, [cluster]);
  const name = namedBy(cluster);
  const { data, isError } = useQuery({ ...queries.cluster(name), enabled: rested === cluster });

  const left = Math.max(GAP, Math.min(box.left - GAP, innerWidth - WIDTH - GAP));
  const side =
    box.top > innerHeight / 2 ? { bottom: innerHeight - box.top + GAP } : { top: box.bottom + GAP };
  return (
    <div
      role="tooltip"
      style={{ left, width: WIDTH, ...side }}
      className="pointer-events-none fixed space-y-2 floating p-3"
    >
      <p className="flex flex-wrap justify-between gap-x-3">
        <span className="font-strong wrap-anywhere">{name.name}</span>
        {data && <Standing of={data} />}
      </p>
      {isError && <p className="text-xs text-bad">Its details cannot be read.</p>}
      {data && <Details of={data} />}
    </div>
  );
}

function Details({ of: cluster }: { of: ClusterDetail }): ReactNode {
  return (
    <>
      {cluster.message && <p className="text-xs text-muted">{cluster.message}</p>}
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1 text-xs [&_dt]:text-muted">
        <dt>Last contact</dt>
        <dd>
          <Age time={cluster.lastContact} />
        </dd>
        <dt>Nodes</dt>
        <dd>
          <NodeCount of={cluster} />
        </dd>
        <dt>CPU</dt>
        <dd>
          <Usage resource="cpu" capacity={cluster.capacity} />
        </dd>
        <dt>Memory</dt>
        <dd>
          <Usage resource="memory" capacity={cluster.capacity} />
        </dd>
        <dt>Apps</dt>
        <dd>{cluster.apps}</dd>
      </dl>
      {cluster.taints.length > 0 && <Taints taints={cluster.taints} brief />}
    </>
  );
}
