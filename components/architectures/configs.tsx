import type { ReactNode } from "react";
import { ClusterLink } from "@/components/objects/links";
import { Status } from "@/components/status/status";
import { Panel } from "@/components/ui/dialog";
import { None } from "@/components/ui/empty";
import { Fact, Facts, Tag } from "@/components/ui/facts";
import { ParamLink } from "@/components/ui/link";
import type { Column } from "@/components/ui/table";
import { Conditions } from "@/components/works/conditions";
import { useUrlState } from "@/lib/client/url-state";
import type { ConfigRow } from "@/lib/contract/architectures";
import { keyOf } from "@/lib/model/object";

const WORDS = {
  Ready: "Available",
  Failed: "Degraded",
  Progressing: undefined,
  Unknown: undefined,
};

function Standing({ of: { health } }: { of: ConfigRow }): ReactNode {
  if (!health) return <Status state="Idle">No config</Status>;
  return <Status state={health}>{WORDS[health]}</Status>;
}

export const CONFIG_COLUMNS: Column<ConfigRow>[] = [
  { title: "Cluster", sort: "name", cell: (row) => <ClusterLink of={row} /> },
  { title: "Status", sort: "status", cell: (row) => <Standing of={row} /> },
  {
    title: "Nodes",
    cell: ({ nodes }) => (
      <span className="flex gap-1">
        {Object.entries(nodes).map(([architecture, count]) => (
          <Tag key={architecture}>{`${count} ${architecture}`}</Tag>
        ))}
      </span>
    ),
  },
  { title: "Gated", type: "number", cell: ({ health, gated }) => (health ? gated : <None />) },
  {
    title: "Message",
    type: "story",
    cell: ({ message }) => <span className="text-muted">{message}</span>,
  },
  {
    title: "Config",
    cell: (row) =>
      row.health && (
        <ParamLink
          params={{ config: keyOf(row) }}
          aria-label={`Settings and conditions of ${row.name}`}
          className="text-accent hover:underline"
        >
          Settings and conditions
        </ParamLink>
      ),
  },
];

/** The ClusterPodPlacementConfig of the cluster that the URL names. */
export function ConfigPanel({ among }: { among: ConfigRow[] }): ReactNode {
  const url = useUrlState();
  const row = among.find((each) => keyOf(each) === url.get("config"));
  if (!row) return null;
  const preferences = row.preferences.map((each) => each.replace(":", ", weight "));
  return (
    <Panel title={`Pod placement on ${row.name}`} onClose={() => url.push({ config: "" })} wide>
      <Facts>
        <Fact label="Status">
          <Standing of={row} />
        </Fact>
        <Fact label="Namespaces">
          {row.namespaces ? <code className="text-xs">{row.namespaces}</code> : "All"}
        </Fact>
        <Fact label="Fallback architecture">{row.fallback ?? <None />}</Fact>
        <Fact label="Preferred">{preferences.join("; ") || <None />}</Fact>
        <Fact label="Log verbosity">{row.logVerbosity}</Fact>
        <Fact label="Registries asked">
          {row.onlyMirrors ? "Only mirrors and loopback" : "All"}
        </Fact>
        <Fact label="Mirrors">
          {row.mirrors.length === 0 && <None />}
          {row.mirrors.map((mirror) => (
            <code key={mirror} className="block text-xs">
              {mirror}
            </code>
          ))}
        </Fact>
      </Facts>
      <Conditions of={row.conditions} hint="As the cluster last reported them." />
    </Panel>
  );
}
