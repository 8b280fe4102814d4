import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { z } from "zod";
import { DomainSplits } from "@/components/placement/domain-splits";
import { Funnel } from "@/components/placement/funnel";
import { Verdicts } from "@/components/placement/verdicts";
import { Problems, Warnings } from "@/components/status/problems";
import { EmptyLine } from "@/components/ui/empty";
import { Failure } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { PageSkeleton } from "@/components/ui/skeleton";
import { usePaused } from "@/components/ui/typing-pause";
import { failureOf } from "@/lib/client/call";
import { queries } from "@/lib/client/queries";
import { textToPlace } from "@/lib/client/subscription-form";
import { useUrlQuery } from "@/lib/client/url-state";
import { decimal } from "@/lib/client/wording";
import { type DraftPlacement, previewPlacement } from "@/lib/contract/subscription-form";
import type { InputIssue } from "@/lib/model/source";
import { counted } from "@/lib/model/wording";

const FILTERS = previewPlacement.input.omit({ text: true, size: true });
const VERDICTS = 20;

export interface LivePlacement {
  query: UseQueryResult<DraftPlacement>;
  filters: z.output<typeof FILTERS>;
  /** Some text can be placed. */
  isAsked: boolean;
  /** The answer, once it is about the text as it is now. */
  current?: DraftPlacement;
  issues: InputIssue[];
}

/** Asks the engine whenever the typing pauses. */
export function useLivePlacement(typed: string): LivePlacement {
  const filters = useUrlQuery(FILTERS);
  const paused = usePaused(typed);
  const text = textToPlace(paused);
  const isAsked = text !== undefined;
  const query = useQuery({
    ...queries.draftPlacement({ ...filters, size: VERDICTS, text: text ?? "" }),
    enabled: isAsked,
  });
  const isCurrent = isAsked && paused === typed && !query.isPlaceholderData;
  const issues = query.error ? failureOf(query.error).issues : query.data?.blockers;
  const current = isCurrent && !query.error ? query.data : undefined;
  return { query, filters, isAsked, current, issues: (isCurrent && issues) || [] };
}

/** The answer in one line, which stays in view beside the button. */
export function summaryOf({ query, isAsked, current, issues }: LivePlacement): string {
  const [issue] = issues;
  if (issue) return `Line ${issue.line}: ${issue.message}`;
  if (!isAsked) return "There is nothing to place.";
  if (query.error) return failureOf(query.error).message;
  if (!current) return "Placing…";
  const { funnel, problems } = current.explanation;
  // A problem may hold the Subscription where it is, and a count would then mislead.
  const [problem] = problems.items;
  if (problem) return `A problem: ${problem.message}`;
  const chosen = decimal(funnel.at(-1)?.remaining ?? 0);
  const { removed } = current.reach;
  return [
    `It would run on ${chosen} of ${counted(funnel[0]?.remaining ?? 0, "cluster")}.`,
    removed > 0 && `It would leave ${counted(removed, "cluster")}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function PlacementPane({ of }: { of: LivePlacement }): ReactNode {
  const { query, filters, isAsked, current, issues } = of;
  if (!isAsked) return <EmptyLine>The placement shows once the mistake is mended.</EmptyLine>;
  if (issues.length > 0) {
    return (
      <Notice tone="bad" title={`${counted(issues.length, "error")} to fix`}>
        {issues.map(({ line, message }, index) => (
          <p key={index}>
            Line {line}: {message}
          </p>
        ))}
      </Notice>
    );
  }
  if (query.error) {
    const retry = (): void => void query.refetch();
    return <Failure title="Cannot place it" failure={failureOf(query.error)} retry={retry} />;
  }
  if (!query.data) return <PageSkeleton />;
  const { explanation } = query.data;
  return (
    <div aria-busy={!current} className="space-y-6 aria-busy:grayscale">
      <div className="space-y-2 empty:hidden">
        <Problems of={explanation.problems} />
        <Warnings of={explanation.warnings} />
      </div>
      <Funnel steps={explanation.funnel} chosen={filters.step} />
      <Verdicts of={explanation} filters={filters} />
      <DomainSplits splits={explanation.splits} workloads={explanation.workloads} />
    </div>
  );
}
