import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Status } from "@/components/status/status";
import { Panel } from "@/components/ui/dialog";
import { EmptyLine } from "@/components/ui/empty";
import { TextLink } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { Row, Rows } from "@/components/ui/rows";
import { PageSkeleton, RowsSkeleton } from "@/components/ui/skeleton";
import { queries } from "@/lib/client/queries";
import { useUrlQuery, useUrlState } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import type { Named, Page } from "@/lib/contract/common";
import { getGraph, type GraphMember } from "@/lib/contract/graph";
import { counted } from "@/lib/model/wording";
import { Diagram } from "./diagram";
import { columnsOf, memberView, STATE_WORDS } from "./nodes";

const FILTERS = getGraph.input.omit({ namespace: true, name: true });

/** What goes where, and what changes it on the way. */
export function GraphTab({ app }: { app: Named }): ReactNode {
  const url = useUrlState();
  const filters = useUrlQuery(FILTERS);
  const query = useQuery(queries.graph({ ...app, ...filters }));
  return (
    <Loaded query={query} what="the graph" skeleton={<PageSkeleton />}>
      {(graph) => {
        const columns = columnsOf(app, graph);
        const opened = columns.flatMap(({ boxes }) => boxes).find(({ id }) => id === filters.node);
        const excluded = graph.excluded > 0 && (
          <TextLink href={urls.placement(app)}>
            {counted(graph.excluded, "cluster")} excluded
          </TextLink>
        );
        return (
          <Section
            title="From feeds to clusters"
            hint="What is alike is stacked. Arrow keys follow the edges."
            aside={excluded}
          >
            <Diagram columns={columns} edges={graph.edges} />
            {filters.node && (
              <Panel
                title={opened?.title ?? "Not found"}
                onClose={() => url.push({ node: "", page: "" })}
              >
                {query.isPlaceholderData && !graph.members ? (
                  <RowsSkeleton />
                ) : (
                  <Members of={graph.members} />
                )}
              </Panel>
            )}
          </Section>
        );
      }}
    </Loaded>
  );
}

function Members({ of }: { of?: Page<GraphMember> }): ReactNode {
  if (!of) return <EmptyLine>The graph has changed, and no longer has this stack.</EmptyLine>;
  return (
    <>
      <Pager of={of} />
      <Rows>
        {of.items.map((member) => {
          const { title, detail, href } = memberView(member);
          return (
            <Row key={href} end={<Status state={member.state}>{STATE_WORDS[member.state]}</Status>}>
              <span className="text-muted">{detail}</span> <TextLink href={href}>{title}</TextLink>
            </Row>
          );
        })}
      </Rows>
    </>
  );
}
