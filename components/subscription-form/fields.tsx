import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { queries } from "@/lib/client/queries";
import { otherFields } from "@/lib/client/subscription-form";
import { ClusterFields } from "./cluster-fields";
import type { FieldsProps } from "./controls";
import { FeedFields } from "./feed-fields";
import { NameFields } from "./name-fields";
import { StrategyFields } from "./strategy-fields";
import { TolerationFields } from "./toleration-fields";

interface Props extends FieldsProps {
  /** Absent for a Subscription that has its name already. */
  naming?: { namespaces: string[]; isTaken: boolean };
}

export function Fields({ naming, ...props }: Props): ReactNode {
  // They are only suggestions, so the form does without them if they cannot be read.
  const labels = useQuery(queries.clusterLabels).data?.labels ?? [];
  const others = otherFields(props.form);
  return (
    <>
      {naming && <NameFields {...props} {...naming} />}
      <FeedFields {...props} />
      <ClusterFields {...props} labels={labels} />
      <TolerationFields {...props} />
      <StrategyFields {...props} labelKeys={labels.map(({ key }) => key)} />
      {others.length > 0 && (
        <p className="text-muted">
          The YAML also sets <code className="text-xs">{others.join(", ")}</code>. The form leaves
          that as it is.
        </p>
      )}
    </>
  );
}
