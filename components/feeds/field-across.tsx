import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Pointer, SourceLink, Value } from "@/components/blame/source";
import { Few, NameLink } from "@/components/objects/links";
import { Button } from "@/components/ui/button";
import { EmptyLine, None } from "@/components/ui/empty";
import { Input } from "@/components/ui/field";
import { ParamLink } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { LocalTable } from "@/components/ui/local-table";
import { Section } from "@/components/ui/page";
import { More } from "@/components/ui/pager";
import { Rows } from "@/components/ui/rows";
import { PageSkeleton, RowsSkeleton } from "@/components/ui/skeleton";
import type { Column } from "@/components/ui/table";
import { queries } from "@/lib/client/queries";
import { useUrlState } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import { sourceName } from "@/lib/contract/blame";
import type { Feed } from "@/lib/contract/common";
import type { FieldAcross } from "@/lib/contract/provenance";
import { counted } from "@/lib/model/wording";

type Group = FieldAcross["groups"]["items"][number];

/** One field of a feed on every cluster, grouped by value. */
export function FieldsTab({ feed }: { feed: Feed }): ReactNode {
  const query = useQuery(queries.fieldAcross(feed));
  const asked = useUrlState().get("field");
  return (
    <Loaded query={query} what="the feed's fields" skeleton={<PageSkeleton />}>
      {({ places, varying }) => {
        if (places.total === 0) return <EmptyLine>This feed is delivered to no cluster.</EmptyLine>;
        const path = asked ?? varying.items[0]?.path;
        return (
          <div className="grid grid-cols-1 items-start gap-6 xl:grid-cols-[1fr_2fr]">
            <Varying fields={varying} chosen={path} />
            <Section title="Values" hint="The most common first.">
              <FieldForm key={path} path={path} />
              {path && <Groups feed={feed} path={path} />}
            </Section>
          </div>
        );
      }}
    </Loaded>
  );
}

function Varying({
  fields,
  chosen,
}: {
  fields: FieldAcross["varying"];
  chosen?: string;
}): ReactNode {
  return (
    <Section title="Fields that vary">
      {fields.total === 0 && <EmptyLine>Every cluster gets the same object.</EmptyLine>}
      <Rows>
        {fields.items.map(({ path, values }) => (
          <li key={path}>
            <ParamLink
              params={{ field: path }}
              aria-current={path === chosen}
              className="flex min-h-9 items-center justify-between gap-4 px-3 py-1.5 -outline-offset-2 hover:bg-subtle aria-[current=true]:bg-accent-soft"
            >
              <Pointer path={path} />
              <span className="shrink-0 text-muted">{counted(values, "value")}</span>
            </ParamLink>
          </li>
        ))}
      </Rows>
      <More of={fields} />
    </Section>
  );
}

function FieldForm({ path }: { path?: string }): ReactNode {
  const url = useUrlState();
  return (
    <form
      className="flex gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        url.push({ field: new FormData(event.currentTarget).get("field") });
      }}
    >
      <Input
        name="field"
        aria-label="Field, as a JSON Pointer"
        placeholder="Any field, such as /spec/replicas"
        defaultValue={path}
        maxLength={2000}
      />
      <Button type="submit">Show</Button>
    </form>
  );
}

function columnsFor(feed: Feed): Column<Group>[] {
  return [
    {
      title: "Value",
      rank: ({ value = "" }) => value,
      type: "prose",
      cell: ({ value }) => <Value of={value} absent="Not set" />,
    },
    {
      title: "Count",
      rank: ({ places }) => places.total,
      type: "number",
      cell: ({ places }) => places.total,
    },
    {
      title: "Clusters",
      rank: ({ places }) => places.items.map(({ cluster }) => cluster.name).join(),
      type: "wrapping",
      cell: ({ places }) => (
        <Few of={places} limit={12}>
          {(place) => (
            <NameLink of={{ name: place.cluster.name }} href={urls.delivered(place, feed)} />
          )}
        </Few>
      ),
    },
    {
      title: "Set by",
      rank: ({ sources }) => sources.items.map(sourceName).join(),
      type: "wrapping",
      cell: ({ sources }) => (
        <>
          {sources.total === 0 && <None />}
          {sources.items.map((source, index) => (
            <p key={index}>
              <SourceLink of={source} />
            </p>
          ))}
          <More of={sources} />
        </>
      ),
    },
  ];
}

function Groups({ feed, path }: { feed: Feed; path: string }): ReactNode {
  const query = useQuery(queries.fieldAcross({ ...feed, path }));
  return (
    <Loaded query={query} what="this field" skeleton={<RowsSkeleton rows={2} />}>
      {({ groups }) => (
        <LocalTable
          noun="value"
          scope="values"
          label={`Values of ${path}`}
          columns={columnsFor(feed)}
          of={groups}
          // Masked values look alike, so the value is no key.
          keyOf={({ places }) => JSON.stringify(places.items[0])}
        />
      )}
    </Loaded>
  );
}
