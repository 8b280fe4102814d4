import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { PodTrail } from "@/components/rules/pod-trail";
import { Age } from "@/components/ui/age";
import { Panel } from "@/components/ui/dialog";
import { EmptyLine } from "@/components/ui/empty";
import { Tag } from "@/components/ui/facts";
import { Field, Select } from "@/components/ui/field";
import { ParamLink } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { type Column, Table } from "@/components/ui/table";
import { liveQueries } from "@/lib/client/live";
import { useUrlState } from "@/lib/client/url-state";
import type { Named } from "@/lib/contract/common";
import { type LiveKind, liveKind, type LiveRow } from "@/lib/contract/live";
import { groupBy } from "@/lib/model/collections";
import { describe } from "@/lib/model/feed";
import { byText, keyOf, parseKey, splitApiVersion } from "@/lib/model/object";
import { LiveObject } from "./live-object";
import { NamespaceSelect } from "./namespace-select";
import { isReached, Reached } from "./reached";
import { SelectorField } from "./selector-field";
import { PartlySorted, ServedPager, useServedPage } from "./served-pager";

const PODS = { apiVersion: "v1", kind: "Pod" };

const SCOPE = "objects";

const kindParam = ({ apiVersion, kind }: LiveKind): string => `${apiVersion}/${kind}`;

function kindIn(param = ""): LiveKind {
  const [, apiVersion, kind] = /^(.*)\/(.*)$/.exec(param) ?? [];
  return liveKind.safeParse({ apiVersion, kind }).data ?? PODS;
}

function columnsFor(titles: string[], namespaced: boolean): Column<LiveRow>[] {
  const name: Column<LiveRow> = {
    title: "Name",
    sort: "name",
    cell: (row) => (
      <>
        <ParamLink params={{ open: keyOf(row) }} className="font-strong hover:text-accent">
          {row.name}
        </ParamLink>{" "}
        {row.delivered && <Tag>Delivered by Berth</Tag>}
      </>
    ),
  };
  return [
    name,
    ...(namespaced
      ? [{ title: "Namespace", sort: "namespace", cell: (row: LiveRow) => row.namespace }]
      : []),
    ...titles.map((title, index) => ({
      title,
      sort: title,
      cell: (row: LiveRow) => row.cells[index],
    })),
    { title: "Created", sort: "created", cell: (row) => <Age time={row.created} /> },
  ];
}

/** A member's objects of one kind, as `kubectl get` lists them. */
export function LiveObjects({ cluster }: { cluster: Named }): ReactNode {
  const url = useUrlState();
  const kind = kindIn(url.get("kind"));
  const open = url.get("open");
  const page = useServedPage(SCOPE);
  const selector = url.get("selector");
  const query = useQuery(
    liveQueries.objects({ ...cluster, ...kind, in: url.get("in"), selector, ...page }),
  );
  const { data } = query;
  const object = open && { ...kind, ...parseKey(open) };
  return (
    <div className="space-y-3">
      {(!data || isReached(data)) && (
        <div className="flex flex-wrap items-end gap-3">
          <KindSelect cluster={cluster} chosen={kind} />
          <NamespaceSelect cluster={cluster} disabled={data?.namespaced === false} />
          <SelectorField key={selector} value={selector} />
          <ServedPager next={data?.next} scope={SCOPE} />
        </div>
      )}
      {isReached(data) && data.partial && <PartlySorted scope={SCOPE} />}
      <Reached query={query} what={`the objects of ${cluster.name}`}>
        {({ rows, columns, namespaced }) =>
          rows.length === 0 ? (
            <EmptyLine>
              There is no {kind.kind} here{selector && " with these labels"}.
            </EmptyLine>
          ) : (
            <Table
              key={kindParam(kind)}
              label="Live objects"
              columns={columnsFor(columns, namespaced)}
              rows={rows}
              keyOf={keyOf}
              sorting={page}
              scope={SCOPE}
            />
          )
        }
      </Reached>
      {object && (
        <Panel
          wide
          title={`${describe(object)} on ${cluster.name}`}
          onClose={() => url.push({ open: "" })}
        >
          {kindParam(kind) === kindParam(PODS) && (
            <Section title="Pod trail" hint="How it came to be where it is.">
              <PodTrail cluster={cluster} object={object} />
            </Section>
          )}
          <LiveObject cluster={cluster} object={object} />
        </Panel>
      )}
    </div>
  );
}

function KindSelect({ cluster, chosen }: { cluster: Named; chosen: LiveKind }): ReactNode {
  const url = useUrlState();
  const { data } = useQuery(liveQueries.kinds(cluster));
  const others = isReached(data)
    ? data.kinds.filter((kind) => kindParam(kind) !== kindParam(chosen))
    : [];
  const kinds = [chosen, ...others].sort(byText(({ kind }) => kind));
  const groups = [...groupBy(kinds, ({ apiVersion }) => splitApiVersion(apiVersion).group)];
  // Groups without a dot are Kubernetes' oldest, and the ones that people look for.
  groups.sort(byText(([group]) => `${Number(group.includes("."))}${group}`));
  return (
    <div className="w-64">
      <Field label="Kind">
        <Select
          value={kindParam(chosen)}
          onChange={({ target }) => url.push({ kind: target.value, [SCOPE]: "" })}
        >
          {groups.map(([group, members]) => (
            <optgroup key={group} label={group || "core"}>
              {members.map((kind) => (
                <option key={kindParam(kind)} value={kindParam(kind)}>
                  {kind.kind}
                </option>
              ))}
            </optgroup>
          ))}
        </Select>
      </Field>
    </div>
  );
}
