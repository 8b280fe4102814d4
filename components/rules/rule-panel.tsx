import { FlaskConical, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { PolicyPanel } from "@/components/nodes/policy-panel";
import { ClusterLink, FeedLink, Few } from "@/components/objects/links";
import { Status } from "@/components/status/status";
import { Button, ButtonLink } from "@/components/ui/button";
import { Panel } from "@/components/ui/dialog";
import { Fact, Facts, Tag } from "@/components/ui/facts";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { ActionBar, Section } from "@/components/ui/page";
import { More } from "@/components/ui/pager";
import { Row, Rows } from "@/components/ui/rows";
import { Yaml } from "@/components/ui/yaml";
import { testerUrl } from "@/lib/client/pod-rules";
import { useUrlState } from "@/lib/client/url-state";
import { pageOfObject, urls } from "@/lib/client/urls";
import type { RuleRow } from "@/lib/contract/pod-rules";
import { describe } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";

export const FORCE = {
  Ready: "In force",
  Failed: "Not in force",
  Progressing: "Starting",
  Unknown: "Unknown",
};

export function Force({ of }: { of: RuleRow }): ReactNode {
  return <Status state={of.health}>{FORCE[of.health]}</Status>;
}

export function Tags({ of }: { of: string[] }): ReactNode {
  return of.map((text) => (
    <Tag key={text} className="font-mono wrap-anywhere">
      {text}
    </Tag>
  ));
}

export function Targets({ of: { targets, rule } }: { of: RuleRow }): ReactNode {
  return (
    <span className="flex flex-wrap items-baseline gap-1">
      {targets.length === 0 ? "All" : <Tags of={targets} />}
      <span className="text-muted">in {rule.namespace ?? "any namespace"}</span>
    </span>
  );
}

/** The rule that the URL names, if it is among `rows`. */
export function RulePanel({ rows = [] }: { rows?: RuleRow[] }): ReactNode {
  const url = useUrlState();
  const row = rows.find(({ id }) => id === url.get("rule"));
  if (!row) return null;
  const close = (): void => url.push({ rule: "", apply: "", delete: "" });
  for (const action of ["apply", "delete"] as const) {
    const cluster = row.clusters.items.find((each) => keyOf(each) === url.get(action));
    if (cluster) return <PolicyPanel {...{ cluster, action }} yaml={row.yaml} onClose={close} />;
  }
  const { rule, source, targets, clusters } = row;
  const footer = (
    <ActionBar note="It applies to pods as they are created.">
      <ButtonLink
        href={testerUrl({ cluster: clusters.items[0], in: rule.namespace, labels: targets })}
      >
        <FlaskConical /> Test a matching pod
      </ButtonLink>
      {source && (
        <ButtonLink needs={source} href={urls.edit(source)}>
          <Pencil /> Edit
        </ButtonLink>
      )}
    </ActionBar>
  );
  return (
    <Panel title={describe(rule)} onClose={close} footer={footer}>
      {row.message && (
        <Notice tone={row.health === "Failed" ? "bad" : "info"} title={row.message} />
      )}
      <Facts>
        <Fact label="Status">
          <Force of={row} />
        </Fact>
        <Fact label="Pods that it matches">
          <Targets of={row} />
        </Fact>
        <Fact label="Comes from">
          {source ? (
            <TextLink href={pageOfObject(source)}>
              {source.kind === rule.kind ? "A feed on the hub" : describe(source)}
            </TextLink>
          ) : (
            "The cluster itself"
          )}
        </Fact>
        <Fact label="Delivered workloads">
          <Few of={row.workloads} limit={20}>
            {(feed) => <FeedLink of={feed} />}
          </Few>
        </Fact>
      </Facts>
      <Clusters of={row} />
      <Yaml text={row.yaml} label={`YAML of ${describe(rule)}`} />
    </Panel>
  );
}

function Clusters({ of: { clusters, source } }: { of: RuleRow }): ReactNode {
  const url = useUrlState();
  const actions = (cluster: string): ReactNode => (
    <span className="flex gap-2">
      <Button needs="reachMembers" onClick={() => url.push({ apply: cluster })}>
        Edit…
      </Button>
      <Button needs="reachMembers" onClick={() => url.push({ delete: cluster })}>
        Delete…
      </Button>
    </span>
  );
  return (
    <Section title="Clusters">
      <Rows>
        {clusters.items.map((cluster) => (
          <Row key={keyOf(cluster)} end={!source && actions(keyOf(cluster))}>
            <ClusterLink of={cluster} />
          </Row>
        ))}
      </Rows>
      <More of={clusters} />
    </Section>
  );
}
