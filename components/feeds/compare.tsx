import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Diff } from "@/components/ui/diff";
import { EmptyLine } from "@/components/ui/empty";
import { Field, Select } from "@/components/ui/field";
import { TextLink } from "@/components/ui/link";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { PageSkeleton, RowsSkeleton } from "@/components/ui/skeleton";
import { queries } from "@/lib/client/queries";
import { useUrlState } from "@/lib/client/url-state";
import { placeIn, placeParam, urls } from "@/lib/client/urls";
import type { Feed, Some } from "@/lib/contract/common";
import type { Place } from "@/lib/contract/provenance";
import { uniqueBy } from "@/lib/model/collections";
import { feedKey } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { counted } from "@/lib/model/wording";

/** A feed as two clusters get it. */
export function CompareTab({ feed }: { feed: Feed }): ReactNode {
  const query = useQuery(queries.fieldAcross(feed));
  return (
    <Loaded query={query} what="where it is delivered" skeleton={<PageSkeleton />}>
      {({ places }) => <Comparison feed={feed} known={places} />}
    </Loaded>
  );
}

function Comparison({ feed, known }: { feed: Feed; known: Some<Place> }): ReactNode {
  const url = useUrlState();
  const [askedFrom, askedTo] = [placeIn(url.get("from")), placeIn(url.get("to"))];
  // On a large fleet, a link may name a cluster that is not among the first.
  const places = uniqueBy([...known.items, askedFrom ?? [], askedTo ?? []].flat(), placeParam);
  const from = askedFrom ?? places[0];
  const to = askedTo ?? places.find((place) => from && placeParam(place) !== placeParam(from));
  if (!from || !to) return <EmptyLine>It takes two clusters with this feed to compare.</EmptyLine>;

  const isShared = new Set(places.map(({ subscription }) => keyOf(subscription))).size > 1;
  const nameOf = ({ cluster, subscription }: Place): string =>
    isShared ? `${cluster.name}, by ${keyOf(subscription)}` : cluster.name;
  const pair = { from: placeParam(from), to: placeParam(to) };
  const choice = (label: string, side: "from" | "to", chosen: Place): ReactNode => (
    <div className="space-y-1">
      <Field label={label}>
        <Select
          value={pair[side]}
          onChange={({ target }) => url.push({ ...pair, [side]: target.value })}
        >
          {places.map((place) => (
            <option key={placeParam(place)} value={placeParam(place)}>
              {nameOf(place)}
            </option>
          ))}
        </Select>
      </Field>
      <TextLink href={urls.delivered(chosen, feed)} className="text-xs text-muted">
        Who set what on {chosen.cluster.name}
      </TextLink>
    </div>
  );
  return (
    <>
      <div className="grid max-w-xl grid-cols-2 gap-3">
        {choice("From cluster", "from", from)}
        {choice("To cluster", "to", to)}
      </div>
      {known.total > known.items.length && (
        <p className="text-muted">
          The lists have the first {known.items.length} of {counted(known.total, "cluster")}. For
          another, open its cell on the Subscription&apos;s page, and press Compare.
        </p>
      )}
      <Difference feed={feed} from={from} to={to} sides={[nameOf(from), nameOf(to)]} />
    </>
  );
}

function Difference(props: {
  feed: Feed;
  from: Place;
  to: Place;
  sides: [string, string];
}): ReactNode {
  const on = ({ subscription, cluster }: Place): ReturnType<typeof queries.blame> =>
    queries.blame({ ...subscription, cluster: keyOf(cluster), feed: feedKey(props.feed) });
  const from = useQuery(on(props.from));
  const to = useQuery(on(props.to));
  const skeleton = <RowsSkeleton rows={8} />;
  return (
    <Loaded query={from} what={`it on ${props.sides[0]}`} skeleton={skeleton}>
      {(before) => (
        <Loaded query={to} what={`it on ${props.sides[1]}`} skeleton={skeleton}>
          {(after) =>
            before.yaml === after.yaml ? (
              <Notice tone="info" title="Both get the same object" />
            ) : (
              <section aria-label="Differences" className="frame">
                <Diff before={before.yaml} after={after.yaml} sides={props.sides} />
              </section>
            )
          }
        </Loaded>
      )}
    </Loaded>
  );
}
