import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { BlameView } from "@/components/blame/blame-view";
import { LiveObject } from "@/components/live/live-object";
import { ClusterLink, FeedLink, OverrideLink } from "@/components/objects/links";
import { PodTrail } from "@/components/rules/pod-trail";
import { Replicas } from "@/components/status/counts";
import { DriftSection } from "@/components/status/drift";
import { Standing } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { ButtonLink } from "@/components/ui/button";
import { CopyButton, Identifier } from "@/components/ui/copy";
import { Panel } from "@/components/ui/dialog";
import { EmptyLine } from "@/components/ui/empty";
import { Fact, Facts } from "@/components/ui/facts";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { Row, Rows } from "@/components/ui/rows";
import { PageSkeleton } from "@/components/ui/skeleton";
import { Tabs } from "@/components/ui/tabs";
import { Yaml } from "@/components/ui/yaml";
import { queries } from "@/lib/client/queries";
import { useUrlState } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import type { Feed, Named } from "@/lib/contract/common";
import type { DeliveredObject } from "@/lib/contract/subscriptions";
import { isDrifted } from "@/lib/model/drift";
import { describe, feedKey } from "@/lib/model/feed";
import { keyOf, parseKey } from "@/lib/model/object";
import { hasPods } from "@/lib/model/workload";
import { ReleaseSections } from "./release";

interface DeliveredPanelProps {
  app: Named;
  /** As `namespace/name`. */
  cluster: string;
  feed: Feed;
  onClose: () => void;
}

const TONES = { Ready: "info", Progressing: "info", Unknown: "warn", Failed: "bad" } as const;

/** One cell of the matrix: what was sent, what shaped it, and what the member says. */
export function DeliveredPanel({ app, cluster, feed, onClose }: DeliveredPanelProps): ReactNode {
  const { namespace, name } = app;
  const query = useQuery(queries.delivered({ namespace, name, cluster, feed: feedKey(feed) }));
  return (
    <Panel title={`${describe(feed)} on ${parseKey(cluster).name}`} onClose={onClose} wide>
      <Loaded query={query} what="the delivered object" skeleton={<PageSkeleton />}>
        {(object) => (
          <>
            {object.health !== "Ready" && object.message && (
              <Notice tone={TONES[object.health]} title={object.message} />
            )}
            <Vitals object={object} />
            {object.release ? (
              <ReleaseSections release={object.release} />
            ) : (
              <DriftSection scope="changes" of={[{ key: "", drift: object.drift }]} />
            )}
            <Texts app={{ namespace, name }} object={object} />
            <Overrides object={object} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Vitals({ object }: { object: DeliveredObject }): ReactNode {
  return (
    <Facts>
      <Fact label="Status">
        <Standing of={{ health: object.health, drifted: isDrifted(object) }} />
      </Fact>
      {object.replicas && (
        <Fact label="Replicas ready">
          <Replicas count={object.replicas} />
        </Fact>
      )}
      {object.autoscaler && (
        <Fact label="Count left to">HorizontalPodAutoscaler {object.autoscaler}</Fact>
      )}
      <Fact label="Cluster">
        <ClusterLink of={object.cluster} />
      </Fact>
      <Fact label="Last contact">
        <Age time={object.lastContact} />
      </Fact>
      <Fact label="Feed">
        <FeedLink of={object.feed} />
      </Fact>
      {object.images.map((image) => (
        <Fact key={image} label="Image">
          <Identifier text={image} what="the image" />
        </Fact>
      ))}
    </Facts>
  );
}

function Overrides({ object: { overrides } }: { object: DeliveredObject }): ReactNode {
  return (
    <Section title="Overrides" hint={overrides.length > 1 && "In order. A later one wins."}>
      {overrides.length === 0 && <EmptyLine>No override changes it on this cluster.</EmptyLine>}
      <Rows>
        {overrides.map(({ override, sequence, priority }) => (
          <Row
            key={describe(override)}
            end={
              <span className="text-muted">{`Revision ${sequence} · priority ${priority}`}</span>
            }
          >
            <OverrideLink of={override} />
          </Row>
        ))}
      </Rows>
    </Section>
  );
}

function Texts({ app, object }: { app: Named; object: DeliveredObject }): ReactNode {
  const status = object.health === "Unknown" ? "Last reported status" : "Live status";
  const sent = { value: "delivered", label: "Delivered object" };
  const live = { value: "live", label: "Events and live object" };
  // Whoever opens a failing object asks why, and the cluster has the answer.
  const [isFailing] = useState(object.health === "Failed");
  const views = object.release
    ? [{ ...sent, label: "Chart and values" }]
    : [
        ...(isFailing ? [live, sent] : [sent, live]),
        { value: "status", label: status },
        ...(hasPods(object.feed) ? [{ value: "trail", label: "Pod trail" }] : []),
      ];
  const options = views.map((each, index) => (index === 0 ? { ...each, value: "" } : each));
  const asked = useUrlState().get("view");
  const view = (views.find(({ value }) => value === asked) ?? views[0])?.value;
  const delivered = { ...app, cluster: keyOf(object.cluster), feed: feedKey(object.feed) };
  return (
    <div className="space-y-3">
      <div className="relative space-y-2">
        <Tabs label="Object views" param="view" options={options} inset />
        {object.yaml && <Actions app={app} object={object} />}
      </div>
      {view === "live" ? (
        <div className="space-y-6 pt-1">
          <LiveObject cluster={object.cluster} object={object.feed} />
        </div>
      ) : view === "trail" ? (
        <div className="pt-1">
          <PodTrail cluster={object.cluster} object={object.feed} />
        </div>
      ) : view === "status" ? (
        <Text
          text={object.statusYaml}
          label={status}
          empty="The member has reported no status for this object."
        />
      ) : (
        <BlameView
          of={delivered}
          fallback={
            <Text
              text={object.yaml}
              label="Delivered object"
              empty="Nothing has been delivered yet."
            />
          }
        />
      )}
    </div>
  );
}

function Text({ text, label, empty }: { text?: string; label: string; empty: string }): ReactNode {
  return text ? <Yaml text={text} label={label} /> : <EmptyLine>{empty}</EmptyLine>;
}

function Actions({ app, object }: { app: Named; object: DeliveredObject }): ReactNode {
  const place = { subscription: app, cluster: object.cluster };
  return (
    <div className="top-0 right-0 flex items-center gap-2 md:absolute">
      <CopyButton text={object.yaml} what="the delivered object" />
      <ButtonLink href={urls.compare(object.feed, place)}>Compare</ButtonLink>
      <ButtonLink needs={object.feed} href={urls.example(place, object.feed)}>
        Override by example
      </ButtonLink>
    </div>
  );
}
