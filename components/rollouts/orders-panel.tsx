import type { ReactNode } from "react";
import { type Batch, BatchPanel } from "@/components/bulk/batch-panel";
import type { Targets } from "@/lib/client/bulk";
import { call } from "@/lib/client/call";
import { previewOrders } from "@/lib/contract/rollout-orders";
import { actOnRollout } from "@/lib/contract/rollouts";
import { keyOf } from "@/lib/model/object";

interface OrdersPanelProps {
  action: "Pause" | "Resume" | "Abort";
  targets: Targets;
  onDone: () => void;
  onClose: () => void;
}

/** One order for several rollouts. Each gets it for the revision that the preview showed. */
export function OrdersPanel({ action, targets, ...events }: OrdersPanelProps): ReactNode {
  async function plan(signal: AbortSignal): Promise<Batch> {
    const { due, spared } = await call(previewOrders, { action, ...targets }, signal);
    return {
      steps: due.map(({ effect, ...rollout }) => ({
        name: keyOf(rollout),
        detail: effect,
        run: () => call(actOnRollout, { ...rollout, action, retry: false }),
      })),
      spared: {
        ...spared,
        items: spared.items.map((each) => ({ name: keyOf(each), detail: each.why })),
      },
    };
  }
  return (
    <BatchPanel
      verb={action}
      noun="rollout"
      isDrastic={action === "Abort"}
      about={targets}
      plan={plan}
      {...events}
    />
  );
}
