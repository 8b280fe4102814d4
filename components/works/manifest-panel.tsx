import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { LiveObject } from "@/components/live/live-object";
import { DriftSection } from "@/components/status/drift";
import { Standing } from "@/components/status/status";
import { Panel } from "@/components/ui/dialog";
import { None } from "@/components/ui/empty";
import { Fact, Facts, Tag } from "@/components/ui/facts";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { PageSkeleton } from "@/components/ui/skeleton";
import { Tabs } from "@/components/ui/tabs";
import { Yaml } from "@/components/ui/yaml";
import { queries } from "@/lib/client/queries";
import { useUrlState } from "@/lib/client/url-state";
import type { Feed } from "@/lib/contract/common";
import type { ManifestRow, WorkDetail } from "@/lib/contract/works";
import { isDrifted } from "@/lib/model/drift";
import { describe, feedKey } from "@/lib/model/feed";
import { Conditions } from "./conditions";

const STAYS = { Orphaned: "Stays on deletion", Preexisting: "There before Berth" };
const VIEWS = [
  { value: "", label: "On the cluster" },
  { value: "manifest", label: "Manifest" },
];

export function Strategy({ of: { strategy, stays } }: { of: ManifestRow }): ReactNode {
  return (
    <>
      {strategy} {stays && strategy !== "ReadOnly" && <Tag>{STAYS[stays]}</Tag>}
    </>
  );
}

export function Feedback({ of }: { of: ManifestRow["feedback"] }): ReactNode {
  if (of.length === 0) return <None />;
  return (
    <span className="flex flex-wrap gap-1">
      {of.map(({ name, value }, index) => (
        <Tag key={index} className="max-w-80 font-mono">
          <span title={value} className="truncate">{`${name}=${value}`}</span>
        </Tag>
      ))}
    </span>
  );
}

/** One manifest: why it stands as it does, in the member's own words. */
export function ManifestPanel(props: {
  work: WorkDetail;
  feed: Feed;
  onClose: () => void;
}): ReactNode {
  const { work, feed, onClose } = props;
  const { namespace, name, cluster } = work;
  const query = useQuery(queries.manifest({ namespace, name, feed: feedKey(feed) }));
  const showsManifest = useUrlState().get("view") === "manifest" || !cluster;
  return (
    <Panel title={describe(feed) + (cluster ? ` on ${cluster.name}` : "")} onClose={onClose} wide>
      <Loaded query={query} what="the manifest" skeleton={<PageSkeleton />}>
        {(manifest) => (
          <>
            {manifest.health !== "Ready" && manifest.message && (
              <Notice
                tone={manifest.health === "Failed" ? "bad" : "info"}
                title={manifest.message}
              />
            )}
            <Facts>
              <Fact label="Status">
                <Standing of={{ health: manifest.health, drifted: isDrifted(manifest) }} />
              </Fact>
              <Fact label="Strategy">
                <Strategy of={manifest} />
              </Fact>
              <Fact label="Feedback">
                <Feedback of={manifest.feedback} />
              </Fact>
            </Facts>
            <DriftSection scope="changes" of={[{ key: "", drift: manifest.drift }]} />
            <Conditions of={manifest.conditions} said={manifest.message} scope="reported" />
            {cluster && <Tabs label="Object views" param="view" options={VIEWS} inset />}
            {showsManifest ? (
              <Yaml text={manifest.yaml} label={`Manifest of ${describe(feed)}`} />
            ) : (
              <LiveObject cluster={cluster} object={feed} />
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
