import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { EmptyLine } from "@/components/ui/empty";
import { Section } from "@/components/ui/page";
import { Yaml } from "@/components/ui/yaml";
import { liveQueries } from "@/lib/client/live";
import type { Feed, Named } from "@/lib/contract/common";
import { describe } from "@/lib/model/feed";
import { ObjectEvents } from "./event-table";
import { Reached } from "./reached";

/** One object as a member has it now, and its events. */
export function LiveObject({ cluster, object }: { cluster: Named; object: Feed }): ReactNode {
  const query = useQuery(
    liveQueries.object({
      namespace: cluster.namespace,
      name: cluster.name,
      apiVersion: object.apiVersion,
      kind: object.kind,
      in: object.namespace || undefined,
      object: object.name,
    }),
  );
  return (
    <Reached query={query} what={`${describe(object)} on ${cluster.name}`}>
      {({ yaml, events }) => (
        <>
          <Section title="Events">
            {events ? (
              <ObjectEvents of={events} />
            ) : (
              <EmptyLine>Berth&apos;s credential may not read events on this cluster.</EmptyLine>
            )}
          </Section>
          <Section title="Live object" hint="Read-only. Secret values are hidden.">
            {yaml ? (
              <Yaml text={yaml} label={`Live YAML of ${describe(object)}`} />
            ) : (
              <EmptyLine>
                {cluster.name} has no {describe(object)}.
              </EmptyLine>
            )}
          </Section>
        </>
      )}
    </Reached>
  );
}
