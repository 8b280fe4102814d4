"use client";

import { FlaskConical, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { TemplateButton } from "@/components/editor/template-button";
import { Gaps } from "@/components/nodes/gaps";
import { NodeTabs } from "@/components/nodes/node-tabs";
import type { MemberPolicy } from "@/components/nodes/policy-deletion";
import { PolicyList } from "@/components/nodes/policy-list";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { FilterChip } from "@/components/ui/filter";
import { SegmentedFilter } from "@/components/ui/tabs";
import { useList } from "@/lib/client/list";
import { testerUrl } from "@/lib/client/pod-rules";
import { queries } from "@/lib/client/queries";
import { urls } from "@/lib/client/urls";
import { listRules, type RuleRow } from "@/lib/contract/pod-rules";
import { keyOf, namedBy } from "@/lib/model/object";
import { COLUMNS, idOf } from "./columns";
import { FORCE, RulePanel } from "./rule-panel";

const FILTERS = [
  { value: "", label: "All" },
  ...(["Failed", "Unknown", "Ready"] as const).map((value) => ({ value, label: FORCE[value] })),
];

/** A row that does not name all its clusters could be deleted only in part. */
function nameOf({ source, rule, clusters }: RuleRow): string | undefined {
  return source || clusters.total > clusters.items.length ? undefined : keyOf(rule);
}

function policiesIn({ rule, clusters, yaml }: RuleRow): MemberPolicy[] {
  return clusters.items.map((cluster) => ({ name: keyOf(rule), cluster, read: async () => yaml }));
}

export function RuleList(): ReactNode {
  const list = useList(listRules.input, queries.rules);
  const { input, query } = list;
  const only = input.cluster ? namedBy(input.cluster) : undefined;
  return (
    <PolicyList
      nameOf={nameOf}
      policiesIn={policiesIn}
      title="Nodes"
      noun="pod rule"
      {...list}
      columns={COLUMNS}
      keyOf={idOf}
      filters={
        <>
          <SegmentedFilter label="Status" param="health" options={FILTERS} />
          {only && <FilterChip params={["cluster"]}>Only {only.name}</FilterChip>}
        </>
      }
      tabs={
        <>
          <NodeTabs />
          <Gaps among="rules" of={query.data?.gaps} banner />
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
