"use client";

import { useQuery } from "@tanstack/react-query";
import { Pencil, X } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { MovesView } from "@/components/impact/moves-view";
import { IconButton } from "@/components/ui/button";
import { Tag } from "@/components/ui/facts";
import { Failure, Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Page, Section } from "@/components/ui/page";
import { Rows } from "@/components/ui/rows";
import { PageSkeleton } from "@/components/ui/skeleton";
import { failureOf } from "@/lib/client/call";
import { queries } from "@/lib/client/queries";
import { fromParam, inWords, toParam } from "@/lib/client/suppositions";
import { useUrlState } from "@/lib/client/url-state";
import type { Supposition } from "@/lib/contract/placement";
import { counted } from "@/lib/model/wording";
import { Starters } from "./starters";
import { SuppositionForm } from "./supposition-form";

export function WhatIfPage(): ReactNode {
  const url = useUrlState();
  const params = useSearchParams().getAll("if");
  const suppositions = params.flatMap((text) => fromParam(text) ?? []);
  const unread = params.filter((text) => !fromParam(text));
  return (
    <Page title="What if" badge={<Tag tone="busy">Nothing here is written to the fleet</Tag>}>
      <div className="grid grid-cols-1 items-start gap-x-8 gap-y-6 lg:grid-cols-[21rem_1fr]">
        <Suppositions
          list={suppositions}
          onChange={(list) => url.push({ if: list.map(toParam) })}
        />
        <div className="min-w-0 space-y-4">
          {unread.length > 0 && (
            <Notice tone="warn" title="Part of this link makes no sense, and is left out">
              {unread.join("; ")}
            </Notice>
          )}
          {suppositions.length > 0 ? <Answer suppositions={suppositions} /> : <Starters />}
        </div>
      </div>
    </Page>
  );
}

function Suppositions(props: {
  list: Supposition[];
  onChange: (list: Supposition[]) => void;
}): ReactNode {
  const { list } = props;
  const [edited, setEdited] = useState<number>();
  function onChange(next: Supposition[]): void {
    setEdited(undefined);
    props.onChange(next);
  }
  return (
    <Section title="Suppose that" hint={list.length > 1 && "In this order."}>
      <Rows>
        {list.map((supposition, index) =>
          index === edited ? (
            <li key={index}>
              <SuppositionForm
                initial={supposition}
                onSubmit={(next) => onChange(list.with(index, next))}
                onCancel={() => setEdited(undefined)}
              />
            </li>
          ) : (
            <li key={index} className="flex items-start bg-accent-soft py-1 pr-1 pl-3">
              <span className="min-w-0 flex-1 py-1 font-strong wrap-anywhere">
                {inWords(supposition)}
              </span>
              <IconButton icon={Pencil} label="Change" onClick={() => setEdited(index)} />
              <IconButton
                icon={X}
                label="Remove"
                onClick={() => onChange(list.toSpliced(index, 1))}
              />
            </li>
          ),
        )}
      </Rows>
      {(edited === undefined || edited >= list.length) && (
        <div className="frame">
          <SuppositionForm onSubmit={(next) => onChange([...list, next])} />
        </div>
      )}
    </Section>
  );
}

function Answer({ suppositions }: { suppositions: Supposition[] }): ReactNode {
  const query = useQuery(queries.whatIf({ suppositions }));
  const failure = query.error ? failureOf(query.error) : undefined;
  return (
    <Section title="What would follow" hint="It keeps up with the real fleet.">
      {failure?.code === "BadRequest" ? (
        <Failure title="That cannot be supposed" failure={failure} />
      ) : (
        <Loaded query={query} what="the answer" skeleton={<PageSkeleton />}>
          {({ impact, shortfalls, unaffected }) => (
            <div className="space-y-4">
              <MovesView impact={impact} shortfalls={shortfalls} />
              {unaffected > 0 && (
                <p className="text-muted">
                  {counted(unaffected, "other Subscription")} that this concerns would stay in
                  place.
                </p>
              )}
            </div>
          )}
        </Loaded>
      )}
    </Section>
  );
}
