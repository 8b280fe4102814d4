import { useMutation, useQueryClient } from "@tanstack/react-query";
import { call, failureOf } from "@/lib/client/call";
import { useUrlState } from "@/lib/client/url-state";
import type { ApiError } from "@/lib/contract/errors";
import {
  actOnRollout,
  decideGate,
  hasStopped,
  type RolloutDetail,
  type RolloutVerb,
} from "@/lib/contract/rollouts";

export interface Order {
  verb: RolloutVerb | "Approved" | "Rejected";
  /** As it was on the screen. */
  rollout: Pick<RolloutDetail, "namespace" | "name" | "revision" | "stage" | "phase">;
  cluster?: string;
  reason?: string;
  onSent?: () => void;
}

export interface Orders {
  give(order: Order): void;
  busy: boolean;
  failure?: ApiError;
  /** Closes any dialog, and forgets a failure. */
  close(): void;
}

export function useOrders(): Orders {
  const url = useUrlState();
  const client = useQueryClient();
  const leave = (): void => {
    if (url.get("panel") ?? url.get("skip")) url.push({ panel: "", skip: "" });
  };
  const { mutate, isPending, error, reset } = useMutation({
    mutationFn: ({
      verb,
      rollout: { namespace, name, revision = 0, stage = "", phase },
      cluster,
      reason,
    }: Order) =>
      verb === "Approved" || verb === "Rejected"
        ? call(decideGate, { namespace, name, revision, stage, decision: verb, reason })
        : call(actOnRollout, {
            namespace,
            name,
            revision,
            action: verb,
            cluster,
            reason,
            retry: hasStopped(phase),
          }),
    onSuccess: async (_, { onSent }) => {
      await client.invalidateQueries({ queryKey: ["subscriptions"] });
      leave();
      onSent?.();
    },
  });
  return {
    give: mutate,
    busy: isPending,
    failure: error ? failureOf(error) : undefined,
    close: () => {
      reset();
      leave();
    },
  };
}
