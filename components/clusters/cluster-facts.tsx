import type { ReactNode } from "react";
import { Age } from "@/components/ui/age";
import { Identifier } from "@/components/ui/copy";
import { OnlyWith } from "@/components/ui/denied";
import { None, Unknown } from "@/components/ui/empty";
import { Fact, Facts, Tag } from "@/components/ui/facts";
import { lazyPanel } from "@/components/ui/lazy";
import { Link, TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { useUrlState } from "@/lib/client/url-state";
import { JOIN_PANEL, urls, withParams } from "@/lib/client/urls";
import type { ClusterDetail } from "@/lib/contract/clusters";
import { NodeCount, RESOURCES, Taints, Usage } from "./usage";

const JoinPanel = lazyPanel(async () => (await import("./join-panel")).JoinPanel);

export function Trouble({ cluster }: { cluster: ClusterDetail }): ReactNode {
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

export function Vitals({ cluster }: { cluster: ClusterDetail }): ReactNode {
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

export function Identity({ cluster }: { cluster: ClusterDetail }): ReactNode {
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
