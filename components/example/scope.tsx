import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useState } from "react";
import { z } from "zod";
import { ClusterPicker } from "@/components/clusters/cluster-picker";
import { Field, Select } from "@/components/ui/field";
import { Loaded } from "@/components/ui/loaded";
import { More } from "@/components/ui/pager";
import { Bone } from "@/components/ui/skeleton";
import { queries } from "@/lib/client/queries";
import { useUrlQuery, useUrlState } from "@/lib/client/url-state";
import type { Feed } from "@/lib/contract/common";
import type { Place } from "@/lib/contract/provenance";
import { keyOf } from "@/lib/model/object";

const CHOICES = z.object({
  reach: z.enum(["one", "group", "all"]).default("one"),
  policy: z.enum(["ApplyNow", "ApplyLater"]).default("ApplyLater"),
});

export interface Scope extends z.output<typeof CHOICES> {
  /** The rest of the group, as `namespace/name`. */
  others: string[];
}

/** The URL keeps it for a reload. The controls cannot wait for the URL, which lags behind a click. */
export function useScope(): [Scope, (scope: Scope) => void] {
  const url = useUrlState();
  const linked = { ...useUrlQuery(CHOICES), others: useSearchParams().getAll("others") };
  const [scope, setScope] = useState(linked);
  function change(next: Scope): void {
    setScope(next);
    url.replace({ ...next });
  }
  return [scope, change];
}

interface ScopeProps {
  place: Place;
  feed: Feed;
  scope: Scope;
  onChange: (scope: Scope) => void;
}

/** Where an example's edit is to hold, and when it ships. */
export function ScopeFields(props: ScopeProps): ReactNode {
  const { place, scope, onChange } = props;
  return (
    <div className="space-y-3">
      <div className="grid grid-cols-2 gap-3">
        <Field label="Make this edit on">
          <Select
            value={scope.reach}
            onChange={({ target }) => onChange({ ...scope, reach: target.value as Scope["reach"] })}
          >
            <option value="one">Only {place.cluster.name}</option>
            <option value="group">A group of clusters</option>
            <option value="all">All clusters of {place.subscription.name}</option>
          </Select>
        </Field>
        <Field label="Policy">
          <Select
            value={scope.policy}
            onChange={({ target }) =>
              onChange({ ...scope, policy: target.value as Scope["policy"] })
            }
          >
            <option>ApplyLater</option>
            <option>ApplyNow</option>
          </Select>
        </Field>
      </div>
      {scope.reach === "group" && <Group {...props} />}
    </div>
  );
}

function Group({ place, feed, scope, onChange }: ScopeProps): ReactNode {
  const query = useQuery(queries.fieldAcross(feed));
  const isOther = ({ subscription, cluster }: Place): boolean =>
    keyOf(subscription) === keyOf(place.subscription) && keyOf(cluster) !== keyOf(place.cluster);
  return (
    <Loaded query={query} what="the other clusters" skeleton={<Bone className="w-56" />}>
      {({ places }) => (
        <>
          <ClusterPicker
            label={`Besides ${place.cluster.name}`}
            clusters={places.items.filter(isOther).map(({ cluster }) => cluster)}
            chosen={scope.others}
            onChange={(others) => onChange({ ...scope, others })}
          />
          <More of={places} />
        </>
      )}
    </Loaded>
  );
}
