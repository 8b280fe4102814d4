"use client";

import { useQuery } from "@tanstack/react-query";
import { LogOut, Split, Tags } from "lucide-react";
import { type ReactNode, useState } from "react";
import { GroupsOn } from "@/components/nodes/groups-on";
import { ObjectPage } from "@/components/objects/object-page";
import { PauseControl, PausedNotice } from "@/components/objects/pause";
import { RulesOn } from "@/components/rules/rules-on";
import { PAGES } from "@/components/shell/pages";
import { Problems } from "@/components/status/problems";
import { StandingBadge } from "@/components/status/status";
import { Button, ButtonLink } from "@/components/ui/button";
import { OnlyWith } from "@/components/ui/denied";
import { Empty } from "@/components/ui/empty";
import { lazyPanel, lazyView } from "@/components/ui/lazy";
import { Notice } from "@/components/ui/notice";
import { Page } from "@/components/ui/page";
import { WorksOn } from "@/components/works/works-on";
import { failureOf } from "@/lib/client/call";
import { queries } from "@/lib/client/queries";
import { usePathParams, useUrlState } from "@/lib/client/url-state";
import { objects, urls } from "@/lib/client/urls";
import { named } from "@/lib/contract/common";
import { Identity, Trouble, Vitals } from "./cluster-facts";
import { Nodes, Placements } from "./cluster-tables";
import { Departure } from "./departure";
import { Maintenance, MaintenanceControl } from "./maintenance";
import { Rehearsal, Rehearsing } from "./rehearsal";
import { Unmanaged } from "./unmanaged";

// The first screen needs none of these, and the labels' panel brings the YAML parser.
const LabelsPanel = lazyPanel(async () => (await import("./labels-panel")).LabelsPanel);
const LeavePanel = lazyPanel(async () => (await import("./leave-panel")).LeavePanel);
const LiveEvents = lazyView(async () => (await import("@/components/live/live-events")).LiveEvents);
const LiveObjects = lazyView(
  async () => (await import("@/components/live/live-objects")).LiveObjects,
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
