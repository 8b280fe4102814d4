import type { ReactNode } from "react";
import { Status } from "@/components/status/status";
import { EmptyLine } from "@/components/ui/empty";
import { Section } from "@/components/ui/page";
import { More } from "@/components/ui/pager";
import { Rows, Row } from "@/components/ui/rows";
import type { Health, Named, Some } from "@/lib/contract/common";
import { keyOf } from "@/lib/model/object";
import { SubscriptionLink } from "./links";

/** The Subscriptions that deliver a feed. */
export function DeliveredBy(props: {
  subscriptions: Some<Named & { health: Health }>;
  empty: string;
}): ReactNode {
  const { subscriptions, empty } = props;
  return (
    <Section title="Subscriptions">
      {subscriptions.total === 0 && <EmptyLine>{empty}</EmptyLine>}
      <Rows>
        {subscriptions.items.map((subscription) => (
          <Row key={keyOf(subscription)} end={<Status state={subscription.health} />}>
            <SubscriptionLink of={subscription} />
          </Row>
        ))}
      </Rows>
      <More of={subscriptions} />
    </Section>
  );
}
