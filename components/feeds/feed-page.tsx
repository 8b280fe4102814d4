"use client";

import { useQuery } from "@tanstack/react-query";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { OverrideLink } from "@/components/objects/links";
import { ObjectPage } from "@/components/objects/object-page";
import { DeliveredBy } from "@/components/objects/used-by";
import { PAGES } from "@/components/shell/pages";
import { Warnings } from "@/components/status/problems";
import { StatusBadge } from "@/components/status/status";
import { Age } from "@/components/ui/age";
import { ButtonLink } from "@/components/ui/button";
import { EmptyLine } from "@/components/ui/empty";
import { Fact, Facts, Tag } from "@/components/ui/facts";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { More } from "@/components/ui/pager";
import { Row, Rows } from "@/components/ui/rows";
import { queries } from "@/lib/client/queries";
import { useUrlObject } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import type { FeedDetail } from "@/lib/contract/feeds";
import { describe } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { CompareTab } from "./compare";
import { FieldsTab } from "./field-across";

export function FeedPage(): ReactNode {
  const feed = useUrlObject() ?? notFound();
  const query = useQuery(queries.feed(feed));
  return (
    <ObjectPage
      title={keyOf(feed)}
      parent={PAGES.feeds}
      object={feed}
      query={query}
      badge={({ missing }) => (
        <>
          <Tag>{feed.kind}</Tag>
          {missing && <StatusBadge state="Missing" />}
        </>
      )}
      sideBySide
      tabs={[
        { value: "fields", label: "Across the fleet", content: <FieldsTab feed={feed} /> },
        { value: "compare", label: "Compare clusters", content: <CompareTab feed={feed} /> },
      ]}
      isStored={({ missing }) => !missing}
    >
      {(detail) => (
        <>
          {detail.missing ? <Missing detail={detail} /> : <Vitals detail={detail} />}
          <Warnings of={detail.warnings} />
          <DeliveredBy
            subscriptions={detail.subscriptions}
            empty="No Subscription delivers this feed, so it runs nowhere."
          />
          <Overrides detail={detail} />
        </>
      )}
    </ObjectPage>
  );
}

function Missing({ detail: { feed } }: { detail: FeedDetail }): ReactNode {
  const write = (
    <ButtonLink needs={feed} href={urls.template("feed", feed)}>
      Write it
    </ButtonLink>
  );
  return (
    <Notice tone="bad" title={`${describe(feed)} is not stored on the hub`} action={write}>
      Store it, or take it out of the Subscriptions that name it.
    </Notice>
  );
}

function Vitals({ detail }: { detail: FeedDetail }): ReactNode {
  return (
    <Facts>
      <Fact label="API version">{detail.feed.apiVersion}</Fact>
      <Fact label="Author">{detail.author ?? "Not recorded"}</Fact>
      <Fact label="Created">
        <Age time={detail.created} />
      </Fact>
    </Facts>
  );
}

function Overrides({ detail: { feed, overrides } }: { detail: FeedDetail }): ReactNode {
  const add = <TextLink href={urls.template("globalization", feed)}>Add an override</TextLink>;
  return (
    <Section title="Overrides" aside={add}>
      {overrides.total === 0 && <EmptyLine>No override changes this feed.</EmptyLine>}
      <Rows>
        {overrides.items.map((override) => (
          <Row key={describe(override)}>
            <OverrideLink of={override} />
          </Row>
        ))}
      </Rows>
      <More of={overrides} />
    </Section>
  );
}
