import { ClusterLink, FeedLink, Few, Name } from "@/components/objects/links";
import { ParamLink } from "@/components/ui/link";
import type { Column } from "@/components/ui/table";
import type { RuleRow } from "@/lib/contract/pod-rules";
import { Force, Targets } from "./rule-panel";

export const idOf = ({ id }: RuleRow): string => id;

export const clustersColumn: Column<RuleRow> = {
  title: "Clusters",
  cell: ({ clusters }) => <Few of={clusters}>{(cluster) => <ClusterLink of={cluster} />}</Few>,
};

export const COLUMNS: Column<RuleRow>[] = [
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
