import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Modal } from "@/components/ui/dialog";
import { Fact, Facts } from "@/components/ui/facts";
import { Failure } from "@/components/ui/loaded";
import { ActionBar } from "@/components/ui/page";
import { call, failureOf } from "@/lib/client/call";
import { queries } from "@/lib/client/queries";
import { setPolicy } from "@/lib/contract/session";
import type { ApprovalPolicy } from "@/lib/model/resources";
import { POLICY_MEANINGS } from "@/lib/model/wording";

const GISTS = {
  OnUpdate: "Waiting revisions also ship with their app's next update.",
  Required: "No override ships without a second person's approval.",
};

/** The hub's policy, and the way to change it. */
export function Policy(): ReactNode {
  const policy = useQuery(queries.session).data?.policy;
  const [from, setFrom] = useState<ApprovalPolicy>();
  if (!policy) return null;
  return (
    <>
      <span className="text-muted max-lg:hidden">{GISTS[policy]}</span>
      <Button needs="administer" onClick={() => setFrom(policy)}>
        <ShieldCheck /> Policy: {policy}
      </Button>
      {from && <PolicyChange from={from} onClose={() => setFrom(undefined)} />}
    </>
  );
}

function PolicyChange({ from, onClose }: { from: ApprovalPolicy; onClose: () => void }): ReactNode {
  const client = useQueryClient();
  const policy = from === "Required" ? "OnUpdate" : "Required";
  const change = useMutation({
    mutationFn: () => call(setPolicy, { policy }),
    onSuccess: () => client.invalidateQueries().then(onClose),
  });
  const footer = (
    <ActionBar>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant="primary" disabled={change.isPending} onClick={() => change.mutate()}>
        Switch to {policy}
      </Button>
    </ActionBar>
  );
  return (
    <Modal title="Change the hub's policy" onClose={onClose} footer={footer}>
      <Facts>
        <Fact label={`Now: ${from}`}>{POLICY_MEANINGS[from]}</Fact>
        <Fact label={`After the change: ${policy}`}>{POLICY_MEANINGS[policy]}</Fact>
      </Facts>
      <p className="text-muted">
        It holds for every override on the hub, and only an admin may change it. The change itself
        ships nothing.
      </p>
      {change.error && (
        <Failure title="The policy is unchanged" failure={failureOf(change.error)} />
      )}
    </Modal>
  );
}
