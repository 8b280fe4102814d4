"use client";

import { useQuery } from "@tanstack/react-query";
import { FlaskConical, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { TemplateButton } from "@/components/editor/template-button";
import { NodeTabs } from "@/components/nodes/node-tabs";
import { PolicyPanel } from "@/components/nodes/policy-panel";
import { ClusterLink, FeedLink, Few, Name } from "@/components/objects/links";
import { Button, ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { ParamLink } from "@/components/ui/link";
import { ListPage } from "@/components/ui/list-page";
import { ListControls, ListTable } from "@/components/ui/list-section";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { More } from "@/components/ui/pager";
import { RowsSkeleton } from "@/components/ui/skeleton";
import type { Column } from "@/components/ui/table";
import { SegmentedFilter } from "@/components/ui/tabs";
import { testerUrl } from "@/lib/client/pod-rules";
import { queries } from "@/lib/client/queries";
import { useTableQuery, useUrlQuery, useUrlState } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import type { Named } from "@/lib/contract/common";
import type { OutputOf } from "@/lib/contract/endpoint";
import { listRules, type RuleRow } from "@/lib/contract/pod-rules";
import { keyOf, parseKey } from "@/lib/model/object";
import { Force, FORCE, RulePanel, Targets } from "./rule-panel";
import { NEW_RULE } from "./rule-template";

const FILTERS = [
  { value: "", label: "All" },
  ...(["Failed", "Unknown", "Ready"] as const).map((value) => ({ value, label: FORCE[value] })),
];

const idOf = ({ id }: RuleRow): string => id;

const clustersColumn: Column<RuleRow> = {
  title: "Clusters",
  cell: ({ clusters }) => <Few of={clusters}>{(cluster) => <ClusterLink of={cluster} />}</Few>,
};

const COLUMNS: Column<RuleRow>[] = [
  {
    title: "Rule",
    sort: "name",
    cell: ({ id, rule: { namespace, name } }) => (
      <ParamLink params={{ rule: id }} className="hover:text-accent hover:underline">
        <Name of={{ namespace, name }} />
      </ParamLink>
    ),
  },
  {
    title: "Status",
    sort: "health",
    type: "wrapping",
    cell: (row) => (
      <>
        <Force of={row} />
        {row.message && <p className="max-w-sm min-w-56 text-xs text-muted">{row.message}</p>}
      </>
    ),
  },
  clustersColumn,
  { title: "Pods that it matches", type: "wrapping", cell: (row) => <Targets of={row} /> },
  {
    title: "Sets",
    type: "wrapping",
    cell: ({ sets }) => sets.join(", ") || "Nothing",
  },
  {
    title: "Delivered workloads",
    type: "wrapping",
    cell: ({ workloads }) => <Few of={workloads}>{(feed) => <FeedLink of={feed} />}</Few>,
  },
];

function Gaps({
  of,
  banner,
}: {
  of: OutputOf<typeof listRules>["gaps"];
  banner?: boolean;
}): ReactNode {
  if (of.total === 0) return null;
  return (
    <Notice tone="warn" title="This list is not complete" banner={banner}>
      {of.items.map(({ cluster, message }) => (
        <p key={cluster + message}>
          {cluster}: {message}
        </p>
      ))}
      <More of={of} />
    </Notice>
  );
}

export function RuleList(): ReactNode {
  const url = useUrlState();
  const input = useUrlQuery(listRules.input);
  const query = useQuery(queries.rules(input));
  const only = input.cluster ? ({ namespace: "", ...parseKey(input.cluster) } as Named) : undefined;
  return (
    <ListPage
      title="Nodes"
      noun="pod rule"
      {...{ query, input }}
      columns={COLUMNS}
      keyOf={idOf}
      filters={
        <>
          <SegmentedFilter label="Status" param="health" options={FILTERS} />
          {only && (
            <Button onClick={() => url.push({ cluster: "", page: "" })}>
              Only {only.name} <X aria-label="Show all clusters" />
            </Button>
          )}
        </>
      }
      tabs={
        <>
          <NodeTabs />
          {query.data && <Gaps of={query.data.gaps} banner />}
        </>
      }
      empty={
        <Empty
          title={only ? `No pod rules on ${only.name}` : "No pod rules yet"}
          action={<TemplateButton template="rule" />}
        >
          A rule gives new pods a node selector, affinity or tolerations, by their labels.
        </Empty>
      }
      actions={
        <>
          <ButtonLink href={testerUrl({ cluster: only })}>
            <FlaskConical /> Test a pod
          </ButtonLink>
          <ButtonLink needs="edit" href={urls.template("rule")}>
            <Plus /> New rule
          </ButtonLink>
        </>
      }
      footer={<RulePanel rows={query.data?.items} />}
    />
  );
}

export function RulesOn({ cluster }: { cluster: Named }): ReactNode {
  const url = useUrlState();
  const input = useTableQuery(listRules, "rules");
  const query = useQuery(queries.rules({ cluster: keyOf(cluster), ...input }));
  const list = { noun: "pod rule", scope: "rules", input, page: query.data };
  const aside = (
    <ListControls of={list}>
      <ButtonLink href={testerUrl({ cluster })}>
        <FlaskConical /> Test a pod
      </ButtonLink>
      <Button needs="reachMembers" onClick={() => url.push({ panel: "rule" })}>
        <Plus /> Rule on this cluster…
      </Button>
    </ListControls>
  );
  return (
    <Section title="Pod rules" aside={aside}>
      <Loaded query={query} what="the pod rules" skeleton={<RowsSkeleton rows={1} />}>
        {({ items, gaps }) => (
          <>
            <Gaps of={gaps} />
            <ListTable
              of={list}
              label="Pod rules"
              columns={COLUMNS.filter((column) => column !== clustersColumn)}
              keyOf={idOf}
              empty="It has reported no pod rule."
            />
            <RulePanel rows={items} />
          </>
        )}
      </Loaded>
      {url.get("panel") === "rule" && (
        <PolicyPanel
          cluster={cluster}
          action="apply"
          yaml={NEW_RULE}
          onClose={() => url.push({ panel: "" })}
        />
      )}
    </Section>
  );
}
