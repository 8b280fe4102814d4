import { NAMESPACE_RULE } from "@/lib/model/input-metadata";
import { type Supposition, supposition } from "@/lib/model/supposition";
import { UsageError } from "./exit";
import type { SuppositionFlag } from "./flags/common";
import type { Hub } from "./hub";
import { parseReference } from "./object-names";
import { resolveReferences } from "./stored-objects";

type Parts = Record<string, string | undefined>;

interface Syntax {
  form: string;
  pattern: RegExp;
  build(parts: Parts, hub: Hub): unknown;
}

/** Neither a name nor a label can hold a colon, so the first one ends the clusters. */
const SYNTAX: Record<SuppositionFlag["name"], Syntax> = {
  without: {
    form: "a cluster's name, or a label as KEY=VALUE",
    pattern: /^(?<clusters>.+)$/,
    build: ({ clusters }) => ({ type: "remove", clusters }),
  },
  taint: {
    form: "CLUSTERS:KEY[=VALUE]:EFFECT, with the effect NoSchedule, PreferNoSchedule or NoExecute",
    pattern: /^(?<clusters>[^:]+):(?<key>[^:=]+)(=(?<value>[^:]*))?:(?<effect>\w+)$/,
    build: ({ clusters, ...taint }) => ({ type: "taint", clusters, taint }),
  },
  label: {
    form: "CLUSTERS:KEY=VALUE, or CLUSTERS:KEY-",
    pattern: /^(?<clusters>[^:]+):(?<key>[^:=]+)(=(?<value>.*)|-)$/,
    build: (parts) => ({ type: "label", ...parts }),
  },
  add: {
    form: `CLUSTER:NAME, with a name of ${NAMESPACE_RULE}`,
    pattern: /^(?<like>[^:]+):(?<name>.+)$/,
    build: (parts) => ({ type: "add", ...parts }),
  },
  scale: {
    form: "KIND/NAME=REPLICAS, such as deploy/web=20",
    pattern: /^(?<workload>.+)=(?<replicas>\d+)$/,
    async build({ workload = "", replicas }, { client, namespace }) {
      const reference = parseReference(workload, namespace);
      const [feed] = (await resolveReferences(client, [reference])).objects;
      if (feed) return { type: "scale", feed, replicas: Number(replicas) };
      const { type, name } = reference;
      throw new UsageError(`No feed ${type}/${name} is stored for ${reference.namespace}.`);
    },
  },
  rebalance: { form: "no value", pattern: /^$/, build: () => ({ type: "rebalance" }) },
};

export async function readSupposition(
  { name, text }: SuppositionFlag,
  hub: Hub,
): Promise<Supposition> {
  const syntax = SYNTAX[name];
  const match = syntax.pattern.exec(text);
  const read = supposition.safeParse(match && (await syntax.build({ ...match.groups }, hub)));
  if (read.success) return read.data;
  throw new UsageError(`--${name} takes ${syntax.form}; not "${text}".`);
}
