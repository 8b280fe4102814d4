import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Name } from "@/components/objects/links";
import { Status } from "@/components/status/status";
import { IconButton } from "@/components/ui/button";
import { EmptyLine } from "@/components/ui/empty";
import { Checkbox, Input } from "@/components/ui/field";
import { TextLink } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { Section } from "@/components/ui/page";
import { RowsSkeleton } from "@/components/ui/skeleton";
import { queries } from "@/lib/client/queries";
import { urls } from "@/lib/client/urls";
import { decimal } from "@/lib/client/wording";
import type { Page } from "@/lib/contract/common";
import type { FeedRow } from "@/lib/contract/feeds";
import { describe, type Feed, feedKey } from "@/lib/model/feed";
import type { FieldsProps } from "./controls";

const OFFERED = 5;

export function FeedFields({ form, edit }: FieldsProps): ReactNode {
  const { feeds } = form.spec;
  const [q, setQ] = useState("");
  const search = useRef<HTMLInputElement>(null);
  const query = useQuery(queries.feeds({ q, size: OFFERED }));
  const placeOf = (feed: Feed): number => feeds.map(feedKey).indexOf(feedKey(feed));
  const remove = (index: number): void => edit([["spec", "feeds", index], undefined]);
  const toggle = (feed: Feed): void =>
    placeOf(feed) < 0 ? edit([["spec", "feeds", feeds.length], feed]) : remove(placeOf(feed));

  return (
    <Section title="Feeds" hint="The stored objects to deliver.">
      <Input
        ref={search}
        aria-label="Find a feed"
        placeholder="Find a feed by kind, namespace or name"
        maxLength={500}
        value={q}
        onChange={(event) => setQ(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
      <Loaded query={query} what="the feeds" skeleton={<RowsSkeleton rows={OFFERED - 1} />}>
        {(page) => <Offers of={page} isChosen={(feed) => placeOf(feed) >= 0} onToggle={toggle} />}
      </Loaded>
      <ul aria-label="Chosen feeds" className="flex flex-wrap gap-1.5 empty:hidden">
        {feeds.map((feed, index) => (
          <li
            key={index}
            className="flex items-center rounded-md border bg-subtle pl-2 wrap-anywhere"
          >
            <Name of={feed} />
            <IconButton
              icon={X}
              label={`Remove ${describe(feed)}`}
              onClick={() => {
                remove(index);
                search.current?.focus();
              }}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}

interface OffersProps {
  of: Page<FeedRow>;
  isChosen: (feed: Feed) => boolean;
  onToggle: (feed: Feed) => void;
}

function Offers({ of: { items, total }, isChosen, onToggle }: OffersProps): ReactNode {
  if (total === 0) {
    return (
      <EmptyLine>
        No such feed is stored. Write one in the <TextLink href={urls.editor}>editor</TextLink>;
        this form keeps what you typed.
      </EmptyLine>
    );
  }
  return (
    <div role="group" aria-label="Stored feeds" className="divide-y frame">
      {items.map(({ feed, missing }) => (
        <label
          key={feedKey(feed)}
          className="flex min-h-8 items-center gap-2.5 px-3 py-1 wrap-anywhere hover:bg-subtle"
        >
          <Checkbox checked={isChosen(feed)} onChange={() => onToggle(feed)} />
          <Name of={feed} /> {missing && <Status state="Missing" />}
        </label>
      ))}
      {total > items.length && (
        <p className="bg-subtle px-3 py-1.5 text-xs text-muted">
          Type to find one of {decimal(total - items.length)} more.
        </p>
      )}
    </div>
  );
}
