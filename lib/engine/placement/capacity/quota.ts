/**
 * Amounts of resources, in the scheduler's units. The three that every pod needs are plain fields,
 * since with a map for each node, a pass over a large fleet waits on memory.
 */
export interface Quota {
  cpu: number;
  memory: number;
  pods: number;
  others: ReadonlyMap<string, number>;
}

const NO_OTHERS: Quota["others"] = new Map();

export function quotaOf(amounts: ReadonlyMap<string, number>): Quota {
  const others = [...amounts].filter(([resource]) => !isCommon(resource));
  return {
    cpu: amounts.get("cpu") ?? 0,
    memory: amounts.get("memory") ?? 0,
    pods: amounts.get("pods") ?? 0,
    others: others.length > 0 ? new Map(others) : NO_OTHERS,
  };
}

function isCommon(resource: string): resource is "cpu" | "memory" | "pods" {
  return resource === "cpu" || resource === "memory" || resource === "pods";
}

export function amountIn(quota: Quota, resource: string): number {
  return isCommon(resource) ? quota[resource] : (quota.others.get(resource) ?? 0);
}

export function amountsIn({ cpu, memory, pods, others }: Quota): Map<string, number> {
  return new Map(others).set("cpu", cpu).set("memory", memory).set("pods", pods);
}

export function less(free: Quota, wanted: Quota, times: number): Quota {
  const others = wanted.others === NO_OTHERS ? undefined : new Map(free.others);
  for (const [resource, amount] of wanted.others)
    others?.set(resource, (others.get(resource) ?? 0) - amount * times);
  return {
    cpu: free.cpu - wanted.cpu * times,
    memory: free.memory - wanted.memory * times,
    pods: free.pods - wanted.pods * times,
    others: others ?? free.others,
  };
}

/** How many whole times one pod's `wanted` goes into `free`. What it does not ask for cannot run out. */
export function timesIn(free: Quota, wanted: Quota): number {
  let times = free.pods / wanted.pods;
  if (wanted.cpu > 0) times = Math.min(times, free.cpu / wanted.cpu);
  if (wanted.memory > 0) times = Math.min(times, free.memory / wanted.memory);
  if (wanted.others !== NO_OTHERS)
    for (const [resource, amount] of wanted.others)
      times = Math.min(times, (free.others.get(resource) ?? 0) / amount);
  return Math.floor(times);
}
