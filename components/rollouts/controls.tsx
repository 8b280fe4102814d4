import { Ban, History, Pause, Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Failure } from "@/components/ui/loaded";
import { ReasonDialog } from "@/components/ui/reason-dialog";
import { useUrlState } from "@/lib/client/url-state";
import { objects } from "@/lib/client/urls";
import { hasStopped, type RolloutDetail } from "@/lib/contract/rollouts";
import { keyOf, parseKey } from "@/lib/model/object";
import type { Orders } from "./orders";

interface ControlProps {
  rollout: RolloutDetail;
  orders: Orders;
}

/** A pause and its end ask nothing: either is undone in one click. */
export function Controls({ rollout, orders }: ControlProps): ReactNode {
  const url = useUrlState();
  const { actions, phase, fallback } = rollout;
  const { give, busy } = orders;
  const policy = objects.rollout(rollout);
  return (
    <>
      {actions.includes("Pause") && (
        <Button
          needs={policy}
          disabled={busy}
          data-unconfirmed
          onClick={() => give({ verb: "Pause", rollout })}
        >
          <Pause /> Pause
        </Button>
      )}
      {actions.includes("Resume") && (
        <Button
          needs={policy}
          disabled={busy}
          data-unconfirmed
          onClick={() => give({ verb: "Resume", rollout })}
        >
          <Play /> {hasStopped(phase) ? "Try again" : "Resume"}
        </Button>
      )}
      {actions.includes("Abort") && (
        <Button needs={policy} onClick={() => url.push({ panel: "abort" })}>
          <Ban /> Abort…
        </Button>
      )}
      {fallback && (
        <Button
          needs={objects.subscription(rollout.subscription)}
          onClick={() => url.push({ rollback: fallback.sequence })}
        >
          <History /> Roll back to {fallback.sequence}…
        </Button>
      )}
    </>
  );
}

export function GateButtons({ rollout, orders }: ControlProps): ReactNode {
  const url = useUrlState();
  return (
    <span className="flex flex-wrap gap-2">
      <Button needs="approve" onClick={() => url.push({ panel: "reject" })}>
        Reject…
      </Button>
      <Button
        needs="approve"
        variant="primary"
        disabled={orders.busy || rollout.cannotApprove !== undefined}
        onClick={() => orders.give({ verb: "Approved", rollout })}
      >
        Approve revision {rollout.revision} for {rollout.stage}
      </Button>
    </span>
  );
}

/** The open dialog, or else why the last order failed. */
export function OrderDialogs({ rollout, orders }: ControlProps): ReactNode {
  const url = useUrlState();
  const cluster = url.get("skip");
  const verb = cluster
    ? "Skip"
    : ({ abort: "Abort", reject: "Rejected" } as const)[url.get("panel") as "abort" | "reject"];
  if (verb)
    return <OrderDialog key={`${verb} ${cluster}`} {...{ rollout, orders, verb, cluster }} />;
  return orders.failure && <Failure title="Nothing was changed" failure={orders.failure} />;
}

function OrderDialog(
  props: ControlProps & { verb: "Skip" | "Abort" | "Rejected"; cluster?: string },
): ReactNode {
  const { orders, verb, cluster } = props;
  // A revision that arrives while the reason is typed must not take the order.
  const [rollout] = useState(props.rollout);
  const { revision, stable } = rollout;
  const outcome = stable
    ? `Every cluster that has it returns to revision ${stable} at once.`
    : "There is no earlier revision, so clusters keep what they have.";
  const [title, effect] = {
    Skip: [
      `Skip ${parseKey(cluster ?? "").name}`,
      `The rollout of revision ${revision} stops waiting for this cluster, and ignores its health. It still gets the revision with its stage, unless you pause the cluster.`,
    ],
    Abort: [
      `Abort revision ${revision}`,
      `${outcome} Feeds and overrides stay as they are, and you can try again.`,
    ],
    Rejected: [
      `Reject revision ${revision}`,
      `${outcome} Only a new revision starts another rollout.`,
    ],
  }[verb] as [string, string];
  return (
    <ReasonDialog
      title={title}
      label={verb === "Abort" ? "Reason, if you like" : "Reason"}
      optional={verb === "Abort"}
      busy={orders.busy}
      failure={orders.failure}
      about={`${verb} ${keyOf(rollout)} ${revision} ${cluster}`}
      onConfirm={(reason, onSent) => orders.give({ verb, rollout, cluster, reason, onSent })}
      onClose={orders.close}
    >
      {effect}
    </ReasonDialog>
  );
}
