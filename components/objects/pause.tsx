import { Pause, Play } from "lucide-react";
import type { ReactNode } from "react";
import { ChangePanel } from "@/components/impact/change-panel";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useUrlState } from "@/lib/client/url-state";
import type { Feed } from "@/lib/contract/common";

/** The button that pauses or resumes a Subscription, a work or a cluster, and its preview. */
export function PauseControl({ object, paused }: { object: Feed; paused: boolean }): ReactNode {
  const url = useUrlState();
  const panel = url.get("panel");
  const close = (): void => url.push({ panel: "" });
  return (
    <>
      <Button needs={object} onClick={() => url.push({ panel: paused ? "resume" : "pause" })}>
        {paused ? <Play /> : <Pause />} {paused ? "Resume…" : "Pause…"}
      </Button>
      {(panel === "pause" || panel === "resume") && (
        <ChangePanel
          key={panel}
          action={panel}
          object={object}
          next={
            <Button variant="primary" onClick={close}>
              Done
            </Button>
          }
          onClose={close}
        />
      )}
    </>
  );
}

/** `children` say what waits, if that is known. */
export function PausedNotice({
  what,
  children,
}: {
  what: string;
  children?: ReactNode;
}): ReactNode {
  const url = useUrlState();
  return (
    <Notice
      tone="waiting"
      title={`This ${what} is paused`}
      action={<Button onClick={() => url.push({ panel: "resume" })}>See what waits</Button>}
    >
      Changes and removals wait, and drift is not repaired. {children}
    </Notice>
  );
}
