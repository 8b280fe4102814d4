import type { ReactNode } from "react";
import { type Batch, BatchPanel, type Entry, type Step } from "@/components/bulk/batch-panel";
import { call, failureOf } from "@/lib/client/call";
import type { Named } from "@/lib/contract/common";
import { type PolicyPreview, previewPolicy, writePolicy } from "@/lib/contract/node-groups";
import { counted } from "@/lib/model/wording";

/** A group or a rule that was written to one member, and not delivered by the hub. */
export interface MemberPolicy {
  name: string;
  cluster: Named;
  /** Its YAML. */
  read(): Promise<string>;
}

interface PolicyDeletionProps {
  noun: string;
  policies: MemberPolicy[];
  /** Rows that the link names, and that the list no longer offers. */
  missing: number;
  onDone: () => void;
  onClose: () => void;
}

const labelOf = ({ name, cluster }: MemberPolicy): string => `${name} on ${cluster.name}`;

export function PolicyDeletion({ policies, missing, ...panel }: PolicyDeletionProps): ReactNode {
  async function plan(signal: AbortSignal): Promise<Batch> {
    const entries = await Promise.all(policies.map((policy) => rehearse(policy, signal)));
    const items = entries.filter((entry) => !("run" in entry));
    if (missing > 0)
      items.push({ name: counted(missing, "other"), detail: "Not on this page any more." });
    return {
      steps: entries.filter((entry): entry is Step => "run" in entry),
      spared: { items, total: items.length },
    };
  }
  return (
    <BatchPanel verb="Delete" isDrastic about={policies.map(labelOf)} plan={plan} {...panel} />
  );
}

/** A member that refuses the dry run, or does not answer, is left out. */
async function rehearse(policy: MemberPolicy, signal: AbortSignal): Promise<Step | Entry> {
  const name = labelOf(policy);
  try {
    const change = { ...policy.cluster, action: "delete" as const, yaml: await policy.read() };
    const preview = await call(previewPolicy, change, signal);
    return {
      name,
      detail: effectOf(preview),
      run: () => call(writePolicy, { ...change, previewId: preview.id }),
    };
  } catch (error) {
    return { name, detail: failureOf(error).message };
  }
}

function effectOf({ object, group }: PolicyPreview): string {
  if (object.kind !== "NodeAssignmentGroup")
    return "New pods no longer get it. Running ones stay as they are.";
  return (
    group?.unknown ?? `Its labels and taints come off ${counted(group?.nodes.total ?? 0, "node")}.`
  );
}
