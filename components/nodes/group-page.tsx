"use client";

import { useQuery } from "@tanstack/react-query";
import { Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { ClusterLink } from "@/components/objects/links";
import { PAGES } from "@/components/shell/pages";
import { StandingBadge } from "@/components/status/status";
import { Button, ButtonLink } from "@/components/ui/button";
import { EmptyLine } from "@/components/ui/empty";
import { Fact, Facts } from "@/components/ui/facts";
import { TextLink } from "@/components/ui/link";
import { dataOf, Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Page, Section } from "@/components/ui/page";
import { PageSkeleton } from "@/components/ui/skeleton";
import { queries } from "@/lib/client/queries";
import { usePathParams, useUrlState } from "@/lib/client/url-state";
import { pageOfObject, urls } from "@/lib/client/urls";
import { getGroup, type GroupDetail } from "@/lib/contract/node-groups";
import { describe } from "@/lib/model/feed";
import { counted } from "@/lib/model/wording";
import { Count, NodeMap, Traits } from "./node-map";
import { PolicyPanel } from "./policy-panel";

export function GroupPage(): ReactNode {
  const input = getGroup.input.parse(usePathParams());
  const query = useQuery(queries.group(input));
  const group = dataOf(query);
  return (
    <Page
      title={`${input.group} on ${input.name}`}
      parent={PAGES.nodes}
      badge={group && <StandingBadge of={group} />}
      actions={group && <Actions group={group} />}
    >
      <Loaded query={query} what="the group" skeleton={<PageSkeleton />}>
        {(data) => <Body group={data} />}
      </Loaded>
    </Page>
  );
}

function Actions({ group: { source, cluster, yaml } }: { group: GroupDetail }): ReactNode {
  const url = useUrlState();
  const panel = url.get("panel");
  if (source)
    return (
      <ButtonLink needs={source} href={urls.edit(source)}>
        <Pencil /> Edit
      </ButtonLink>
    );
  return (
    <>
      <Button needs="reachMembers" onClick={() => url.push({ panel: "apply" })}>
        <Pencil /> Edit…
      </Button>
      <Button needs="reachMembers" onClick={() => url.push({ panel: "delete" })}>
        <Trash2 /> Delete…
      </Button>
      {(panel === "apply" || panel === "delete") && (
        <PolicyPanel
          action={panel}
          {...{ cluster, yaml }}
          onClose={() => url.push({ panel: "" })}
        />
      )}
    </>
  );
}

const TROUBLE = {
  Failed: { tone: "bad", title: "The group is not as it should be" },
  Unknown: { tone: "warn", title: "This is what the cluster last reported" },
  Progressing: { tone: "waiting", title: "The group is changing" },
} as const;

function Body({ group }: { group: GroupDetail }): ReactNode {
  const { health, message, source, selector, omitted } = group;
  return (
    <>
      {health !== "Ready" && <Notice {...TROUBLE[health]}>{message}</Notice>}
      <Facts>
        <Fact label="Cluster">
          <ClusterLink of={group.cluster} />
        </Fact>
        <Fact label="Matches">
          {counted(group.matched, "node")}{" "}
          {selector && (
            <>
              with <code className="text-xs">{selector}</code>
            </>
          )}
        </Fact>
        <Fact label="Comes from">
          {source ? (
            <TextLink href={pageOfObject(source)}>{describe(source)}, on the hub</TextLink>
          ) : (
            "The cluster itself"
          )}
        </Fact>
      </Facts>
      {omitted > 0 && (
        <Notice
          tone="info"
          title={`The map leaves out ${counted(omitted, "node")} of this large cluster. The counts do not.`}
        />
      )}
      {group.assignments.map((assignment) => (
        <Section
          key={assignment.name}
          title={assignment.name}
          hint={
            <span className="flex flex-wrap items-baseline gap-2">
              <Count of={assignment} />
              <Traits of={assignment} />
            </span>
          }
        >
          {assignment.nodes.total === 0 ? (
            <EmptyLine>No node is in it.</EmptyLine>
          ) : (
            <NodeMap {...assignment} />
          )}
        </Section>
      ))}
      {group.outside.map(({ why, nodes }) => (
        <Section key={why} title={why} hint={`${counted(nodes.total, "node")} in no assignment`}>
          <NodeMap nodes={nodes} />
        </Section>
      ))}
    </>
  );
}
