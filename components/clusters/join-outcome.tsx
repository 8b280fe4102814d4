import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { save } from "@/lib/client/download";
import type { Joined } from "@/lib/contract/membership";

export function JoinOutcome({ joined }: { joined: Joined }): ReactNode {
  const { cluster, agentKubeconfig, notes } = joined;
  const file = `${cluster.name}-agent.kubeconfig`;
  const command = `berth agent --kubeconfig ${file} --member-kubeconfig MEMBER_KUBECONFIG`;
  return (
    <>
      <Notice tone="ok" title={`${cluster.name} has joined`}>
        It receives apps as soon as it reports.
      </Notice>
      {notes.map((note) => (
        <Notice key={note} tone="warn" title={note} />
      ))}
      {agentKubeconfig && (
        <Section title="Start its agent">
          <p>
            The agent&apos;s credential reaches only the hub namespace {cluster.namespace}, with the
            Secrets that are delivered to this cluster. Keep it private.
          </p>
          <div className="flex items-center gap-2">
            <Button onClick={() => save({ name: file, text: agentKubeconfig })}>
              <Download /> Download the credential
            </Button>
            <CopyButton text={agentKubeconfig} what="the credential" />
          </div>
          <p className="pt-2">
            Then run this wherever both the cluster and the hub can be reached:
          </p>
          <div className="flex items-start gap-2 frame bg-subtle px-3 py-2">
            <code className="flex-1 text-xs leading-5 wrap-anywhere">{command}</code>
            <CopyButton text={command} what="the command" />
          </div>
        </Section>
      )}
    </>
  );
}
