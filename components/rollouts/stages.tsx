import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { type State, Status } from "@/components/status/status";
import { Age, Countdown } from "@/components/ui/age";
import { listed } from "@/lib/client/wording";
import {
  type RolloutOutlook,
  rulesInWords,
  type StageRules,
  type StageView,
} from "@/lib/contract/rollouts";
import { counted } from "@/lib/model/wording";

const LOOKS: Record<StageView["state"], { state: State; word: string; box?: string }> = {
  Pending: { state: "Idle", word: "Not started" },
  AwaitingApproval: { state: "Waiting", word: "Awaiting approval", box: "border-warn" },
  Updating: { state: "Progressing", word: "Updating", box: "border-busy" },
  Soaking: { state: "Progressing", word: "Soaking", box: "border-busy" },
  Paused: { state: "Paused", word: "Paused", box: "border-warn" },
  Passed: { state: "Ready", word: "Passed" },
  Failed: { state: "Failed", word: "Failed", box: "border-bad" },
  Stopped: { state: "Idle", word: "Stopped" },
};

function Steps({ children }: { children: ReactNode }): ReactNode {
  return (
    <ol aria-label="Stages" className="flex flex-wrap gap-y-2">
      {children}
    </ol>
  );
}

interface StepProps {
  stage: StageRules & { note?: string };
  badge?: ReactNode;
  box?: string;
  children: ReactNode;
}

function Step({ stage, badge, box, children }: StepProps): ReactNode {
  return (
    <li aria-label={stage.name} className="group flex max-w-96 min-w-0 flex-1 basis-56">
      <div
        className={clsx(
          "min-w-0 flex-1 space-y-1.5 rounded-lg border px-3 py-2.5 wrap-anywhere",
          box,
        )}
      >
        <p className="flex flex-wrap items-baseline justify-between gap-x-3">
          <span className="font-strong">{stage.name}</span>
          {badge}
        </p>
        {children}
        <p className="text-xs text-muted">
          {[stage.selector, rulesInWords(stage)].filter(Boolean).join(" · ")}
        </p>
        {stage.note && <p className="text-xs text-warn">{stage.note}</p>}
      </div>
      <ChevronRight className="mx-1 size-4 shrink-0 self-center text-muted group-last:invisible" />
    </li>
  );
}

/** How far a rollout has come. */
export function Pipeline({ stages }: { stages: StageView[] }): ReactNode {
  return (
    <Steps>
      {stages.map((stage) => {
        const { state, word, box } = LOOKS[stage.state];
        const { healthy, total } = stage.clusters;
        return (
          <Step
            key={stage.name}
            stage={stage}
            box={box}
            badge={<Status state={state}>{word}</Status>}
          >
            <div aria-hidden className="h-1 overflow-hidden rounded-full bg-hover">
              <div
                className="h-full bg-ok"
                style={{ width: `${total && (100 * healthy) / total}%` }}
              />
            </div>
            <p className="flex flex-wrap justify-between gap-x-3 tabular-nums">
              <span>
                {healthy} of {total} updated and healthy
              </span>
              <span className="text-muted">
                {stage.soaksUntil ? (
                  <Countdown until={stage.soaksUntil} />
                ) : (
                  stage.since && <Age time={stage.since} />
                )}
              </span>
            </p>
            {stage.approvedBy && <p className="text-xs">Approved by {stage.approvedBy}</p>}
          </Step>
        );
      })}
    </Steps>
  );
}

const ON_FAILURE = {
  Halt: "A failure stops it where it is.",
  RollBack: "A failure returns every cluster to the stable revision.",
};

/** In a preview: the way that a change will take. */
export function StagesAhead({ of }: { of: RolloutOutlook }): ReactNode {
  return (
    <>
      <Steps>
        {of.stages.map((stage) => (
          <Step
            key={stage.name}
            stage={stage}
            badge={<span className="text-muted">{counted(stage.clusters, "cluster")}</span>}
          >
            <p>
              {stage.changing.total > 0 ? `Changes ${listed(stage.changing)}` : "Changes nothing"}
            </p>
          </Step>
        ))}
      </Steps>
      <p className="text-xs text-muted">
        By the RolloutPolicy {of.policy}. {ON_FAILURE[of.onFailure]}
      </p>
    </>
  );
}
