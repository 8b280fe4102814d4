"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { NodeTabs } from "@/components/nodes/node-tabs";
import { ButtonLink } from "@/components/ui/button";
import { Empty, EmptyLine } from "@/components/ui/empty";
import { Filter } from "@/components/ui/filter";
import { Loaded } from "@/components/ui/loaded";
import { LocalTable } from "@/components/ui/local-table";
import { Page, Section } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { RowsSkeleton } from "@/components/ui/skeleton";
import { type Column, Table } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { useUrlQuery } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import { type Architectures, getArchitectures } from "@/lib/contract/architectures";
import type { Page as PageOf } from "@/lib/contract/common";
import { keyOf } from "@/lib/model/object";
import { CONFIG_COLUMNS, ConfigPanel } from "./configs";
import { APP_COLUMNS, FAILURE_COLUMNS, GATED_COLUMNS, IMAGE_COLUMNS } from "./columns";

export function ArchitecturesPage(): ReactNode {
  const input = useUrlQuery(getArchitectures.input);
  const query = useQuery(queries.architectures(input));
  const filter = <Filter label="Filter by cluster, app or image" value={input.q} />;
  return (
    <Page title="Nodes" bar={<NodeTabs />} actions={query.data?.configured !== 0 && filter}>
      <Loaded query={query} what="the architectures" skeleton={<RowsSkeleton rows={8} />}>
        {(data) => (data.configured > 0 ? <Sections {...data} q={input.q} /> : <NoConfig />)}
      </Loaded>
    </Page>
  );
}

function NoConfig(): ReactNode {
  const action = (
    <ButtonLink needs="edit" href={urls.template("architectures")}>
      Write one
    </ButtonLink>
  );
  return (
    <Empty title="No cluster inspects images" action={action}>
      With a ClusterPodPlacementConfig, each pod goes only to nodes that can run its images, and
      each app only to clusters that have such nodes. Until then, Berth asks no registry.
    </Empty>
  );
}

function Sections(props: Architectures & { q: string }): ReactNode {
  const { clusters, gated, failures, apps, images, q } = props;
  const none = (text: string): string => (q ? "Nothing here fits the filter." : text);
  return (
    <>
      <List
        title="Clusters"
        param="clusters"
        of={clusters}
        columns={CONFIG_COLUMNS}
        keyOf={keyOf}
        empty={none("The fleet has no clusters.")}
      />
      <ConfigPanel among={clusters.items} />
      <Section title="Gated pods" hint="They wait for their images to be inspected.">
        <LocalTable
          label="Gated pods"
          noun="gated pod"
          scope="gated"
          columns={GATED_COLUMNS}
          of={gated}
          keyOf={(pod) => `${keyOf(pod.cluster)} ${keyOf(pod)}`}
          empty={none("No pod is waiting.")}
        />
      </Section>
      <List
        title="Not inspected"
        hint="Such an image excludes no cluster, and its pods may land on any node."
        param="failures"
        of={failures}
        columns={FAILURE_COLUMNS}
        keyOf={({ image, cluster }) => `${image} ${cluster && keyOf(cluster)}`}
        empty={none("No inspection has failed.")}
      />
      <List
        title="Apps on arm64"
        hint="Which could move, by their images."
        param="apps"
        of={apps}
        columns={APP_COLUMNS}
        keyOf={keyOf}
        empty={none("No app with images is on a cluster that inspects them.")}
      />
      <List
        title="Images"
        param="images"
        of={images}
        columns={IMAGE_COLUMNS}
        keyOf={({ image }) => image}
        empty={none("No Subscription uses an image on these clusters yet.")}
      />
    </>
  );
}

interface ListProps<Row> {
  title: string;
  hint?: string;
  /** The URL parameter of its page number. */
  param: string;
  of: PageOf<Row>;
  columns: Column<Row>[];
  keyOf: (row: Row) => string;
  empty: string;
}

function List<Row>({ title, hint, param, of, empty, ...table }: ListProps<Row>): ReactNode {
  const sorting = useUrlQuery(getArchitectures.input);
  return (
    <Section title={title} hint={hint} aside={<Pager of={of} param={param} />}>
      {of.total === 0 ? (
        <EmptyLine>{empty}</EmptyLine>
      ) : (
        <Table label={title} rows={of.items} sorting={sorting} {...table} />
      )}
    </Section>
  );
}
