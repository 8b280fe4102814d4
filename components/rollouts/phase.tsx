import type { ReactNode } from "react";
import { type State, Status } from "@/components/status/status";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { urls } from "@/lib/client/urls";
import { PHASE_WORDS, type RolloutPhase, type RolloutRow } from "@/lib/contract/rollouts";

export const PHASE_LOOKS: Record<RolloutPhase, State> = {
  Idle: "Idle",
  Progressing: "Progressing",
  Soaking: "Progressing",
  AwaitingApproval: "Waiting",
  Paused: "Paused",
  Halted: "Failed",
  RolledBack: "Failed",
  Aborted: "Rejected",
  Completed: "Ready",
};

export const PHASE_TONES = {
  Idle: "info",
  Progressing: "info",
  Soaking: "info",
  AwaitingApproval: "waiting",
  Paused: "waiting",
  Halted: "bad",
  RolledBack: "bad",
  Aborted: "warn",
  Completed: "ok",
} as const;

export function Phase({ of }: { of: RolloutPhase }): ReactNode {
  return <Status state={PHASE_LOOKS[of]}>{PHASE_WORDS[of]}</Status>;
}

/** On another page: how a rollout stands, and the way to it. */
export function RolloutNotice({ of }: { of: RolloutRow | undefined }): ReactNode {
  if (!of || of.phase === "Completed" || of.phase === "Idle") return null;
  const follow = <ButtonLink href={urls.rollout(of)}>Follow the rollout</ButtonLink>;
  return <Notice tone={PHASE_TONES[of.phase]} title={of.message} action={follow} />;
}
