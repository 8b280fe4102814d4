"use client";

import { useQuery } from "@tanstack/react-query";
import { LogOut, Split, Tags } from "lucide-react";
import dynamic from "next/dynamic";
import { type ReactNode, useState } from "react";
import { GroupsOn } from "@/components/nodes/group-list";
import { ObjectPage } from "@/components/objects/object-page";
import { PauseControl, PausedNotice } from "@/components/objects/pause";
import { RulesOn } from "@/components/rules/rule-list";
import { PAGES } from "@/components/shell/pages";
import { Problems } from "@/components/status/problems";
import { StandingBadge } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { Button, ButtonLink } from "@/components/ui/button";
import { Identifier } from "@/components/ui/copy";
import { OnlyWith } from "@/components/ui/denied";
import { Empty, None, Unknown } from "@/components/ui/empty";
import { Fact, Facts, Tag } from "@/components/ui/facts";
import { Link, TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Page, Section } from "@/components/ui/page";
import { WorksOn } from "@/components/works/work-list";
import { failureOf } from "@/lib/client/call";
import { queries } from "@/lib/client/queries";
import { usePathParams, useUrlState } from "@/lib/client/url-state";
import { objects, urls, withParams } from "@/lib/client/urls";
import type { ClusterDetail } from "@/lib/contract/clusters";
import { named } from "@/lib/contract/common";
import { Nodes, Placements } from "./cluster-tables";
import { Departure } from "./departure";
import { JOIN_PANEL, JoinPanel } from "./join-panel";
import { Maintenance, MaintenanceControl } from "./maintenance";
import { Rehearsal, Rehearsing } from "./rehearsal";
import { Unmanaged } from "./unmanaged";
import { NodeCount, RESOURCES, Taints, Usage } from "./usage";

// The first screen needs none of these, and the labels' panel brings the YAML parser.
const LabelsPanel = dynamic(() => import("./labels-panel").then((module) => module.LabelsPanel), {
  ssr: false,
});
const LeavePanel = dynamic(() => import("./leave-panel").then((module) => module.LeavePanel), {
  ssr: false,
});
const LiveEvents = dynamic(
  () => import("@/components/live/live-events").then((module) => module.LiveEvents),
  { ssr: false },
);
const LiveObjects = dynamic(
  () => import("@/components/live/live-objects").then((module) => module.LiveObjects),
  { ssr: false },
);

export function ClusterPage(): ReactNode {
  const name = named.parse(usePathParams());
  const query = useQuery(queries.cluster(name));
  const url = useUrlState();
  const [isSentAway, setSentAway] = useState(false);
  const isGone = query.error && failureOf(query.error).code === "NotFound";
  if (isGone && (isSentAway || query.data?.leaving) && !url.get("panel"))
    return <Gone name={name.name} />;
  const actions = (
    <>
      <ButtonLink needs="readFleet" href={urls.suppose([{ type: "remove", clusters: name.name }])}>
        <Split /> What if it is lost?
      </ButtonLink>
      <Button needs="manageClusters" onClick={() => url.push({ panel: "labels" })}>
        <Tags /> Labels and taints…
      </Button>
      {query.data && <MaintenanceControl cluster={query.data} />}
      {query.data && <PauseControl object={objects.cluster(name)} paused={query.data.paused} />}
      {url.get("panel") === "labels" && (
        <LabelsPanel cluster={name} onClose={() => url.push({ panel: "" })} />
      )}
    </>
  );
  return (
    <ObjectPage
      title={name.name}
      parent={PAGES.clusters}
      object={objects.cluster(name)}
      query={query}
      actions={actions}
      removal={{
        label: (
          <>
            <LogOut /> Leave…
          </>
        ),
        panel: (
          <LeavePanel
            cluster={name}
            onBegun={() => setSentAway(true)}
            isLeaving={query.data?.leaving ?? false}
            onClose={() => url.push({ panel: "", workloads: "" })}
          />
        ),
      }}
      tabs={[
        { value: "objects", label: "Objects", content: <LiveObjects cluster={name} /> },
        { value: "events", label: "Events", content: <LiveEvents cluster={name} /> },
      ]}
      badge={(cluster) => <StandingBadge of={cluster} />}
    >
      {(cluster) => (
        <>
          {cluster.simulatedAgent && (
            <Notice tone="info" title="This cluster is simulated">
              It has no API server. A stand-in for its agent sends heartbeats, and reports whatever
              is delivered as running.
            </Notice>
          )}
          <Rehearsing cluster={cluster} />
          <Departure cluster={cluster} />
          <Trouble cluster={cluster} />
          <Maintenance cluster={cluster} />
          {cluster.paused && (
            <PausedNotice what="cluster">It takes no new divided replicas.</PausedNotice>
          )}
          <Problems of={cluster.problems} />
          <Unmanaged cluster={cluster} />
          <Vitals cluster={cluster} />
          <Placements cluster={name} />
          <OnlyWith rule="readFleet">
            <WorksOn cluster={name} />
            <GroupsOn cluster={name} />
            <RulesOn cluster={name} />
          </OnlyWith>
          <Nodes cluster={name} simulated={cluster.simulated} />
          <Identity cluster={cluster} />
          <Rehearsal cluster={cluster} />
        </>
      )}
    </ObjectPage>
  );
}

function Gone({ name }: { name: string }): ReactNode {
  const back = <ButtonLink href={urls.clusters}>Back to Clusters</ButtonLink>;
  return (
    <Page title={name} parent={PAGES.clusters}>
      <Empty title={`${name} has left the fleet`} action={back}>
        Berth no longer delivers to it.
      </Empty>
    </Page>
  );
}

function Trouble({ cluster }: { cluster: ClusterDetail }): ReactNode {
  const { name, health, message, lastContact } = cluster;
  if (health === "Ready") return null;
  return (
    <Notice
      tone={health === "Failed" ? "bad" : "warn"}
      title={health === "Unknown" ? `${name} is not reporting` : `${name} is not ready`}
    >
      <p>{message}</p>
      {lastContact && (
        <>
          Its figures below are from the last contact, <Age time={lastContact} />.
        </>
      )}
      {health === "Unknown" && cluster.syncMode === "Pull" && (
        <p>
          Check that <code className="text-xs">berth agent</code> runs beside it, and can reach the
          hub.
        </p>
      )}
    </Notice>
  );
}

function Vitals({ cluster }: { cluster: ClusterDetail }): ReactNode {
  return (
    <Facts>
      <Fact label="Last contact">
        <Age time={cluster.lastContact} />
      </Fact>
      <Fact label="Region">{cluster.region ?? <None />}</Fact>
      <Fact label="Kubernetes">{cluster.version ?? <Unknown />}</Fact>
      <Fact label="Architectures">{cluster.architectures.join(", ") || <Unknown />}</Fact>
      <Fact label="Nodes ready">
        <NodeCount of={cluster} />
      </Fact>
      {(["cpu", "memory", "pods"] as const).map((resource) => (
        <Fact key={resource} label={RESOURCES[resource].title}>
          <Usage resource={resource} capacity={cluster.capacity} />
        </Fact>
      ))}
    </Facts>
  );
}

function Identity({ cluster }: { cluster: ClusterDetail }): ReactNode {
  const labels = Object.entries(cluster.labels).map(([key, value]) => `${key}=${value}`);
  return (
    <Section title="Labels, taints and identity">
      <div className="space-y-4 frame p-3">
        <Facts>
          <Fact label="Labels">
            <span className="flex flex-wrap gap-1">
              {labels.length === 0 && <None />}
              {labels.map((label) => (
                <Link key={label} href={withParams(urls.clusters, { q: label })} className="flex">
                  <Tag className="min-h-6 font-mono hover:text-accent">{label}</Tag>
                </Link>
              ))}
            </span>
          </Fact>
        </Facts>
        <Facts>
          <Fact label="Taints">
            <Taints taints={cluster.taints} />
          </Fact>
          <Fact label="Sync mode">
            <Mode cluster={cluster} />
          </Fact>
          <Fact label="Hub namespace">{cluster.namespace}</Fact>
          <Fact label="Cluster ID">
            <Identifier text={cluster.clusterId} what="the cluster ID" />
          </Fact>
          <Fact label="API server">
            {cluster.server ? <Identifier text={cluster.server} what="the address" /> : <Unknown />}
          </Fact>
        </Facts>
      </div>
    </Section>
  );
}

function Mode({ cluster: { name, syncMode } }: { cluster: ClusterDetail }): ReactNode {
  const url = useUrlState();
  return (
    <>
      {syncMode}
      <OnlyWith rule="manageClusters">
        {" · "}
        <TextLink href={url.href(JOIN_PANEL)}>Join again…</TextLink>
      </OnlyWith>
      {url.get("panel") === JOIN_PANEL.panel && (
        <JoinPanel again={{ name, mode: syncMode }} onClose={() => url.push({ panel: "" })} />
      )}
    </>
  );
}
