import { useQuery } from "@tanstack/react-query";
import { FlaskConical, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Gaps } from "@/components/nodes/gaps";
import { PolicyPanel } from "@/components/nodes/policy-panel";
import { Button, ButtonLink } from "@/components/ui/button";
import { ListSection } from "@/components/ui/list-section";
import { testerUrl } from "@/lib/client/pod-rules";
import { queries } from "@/lib/client/queries";
import { useTableQuery, useUrlState } from "@/lib/client/url-state";
import type { Named } from "@/lib/contract/common";
import { listRules } from "@/lib/contract/pod-rules";
import { keyOf } from "@/lib/model/object";
import { clustersColumn, COLUMNS, idOf } from "./columns";
import { RulePanel } from "./rule-panel";
import { NEW_RULE } from "./rule-template";

export function RulesOn({ cluster }: { cluster: Named }): ReactNode {
  const url = useUrlState();
  const input = useTableQuery(listRules, "rules");
  const query = useQuery(queries.rules({ cluster: keyOf(cluster), ...input }));
  const actions = (
    <>
      <ButtonLink href={testerUrl({ cluster })}>
        <FlaskConical /> Test a pod
      </ButtonLink>
      <Button needs="reachMembers" onClick={() => url.push({ panel: "rule" })}>
        <Plus /> Rule on this cluster…
      </Button>
    </>
  );
  return (
    <>
      <ListSection
        title="Pod rules"
        of={{ noun: "pod rule", scope: "rules", input }}
        columns={COLUMNS.filter((column) => column !== clustersColumn)}
        keyOf={idOf}
        empty="It has reported no pod rule."
        lead={({ gaps }) => <Gaps among="rules" of={gaps} />}
        {...{ query, actions }}
      />
      <RulePanel rows={query.data?.items} />
      {url.get("panel") === "rule" && (
        <PolicyPanel
          cluster={cluster}
          action="apply"
          yaml={NEW_RULE}
          onClose={() => url.push({ panel: "" })}
        />
      )}
    </>
  );
}
