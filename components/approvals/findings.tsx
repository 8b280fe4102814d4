import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ImpactView } from "@/components/impact/impact-view";
import { Warnings } from "@/components/status/problems";
import { Status } from "@/components/status/status";
import { Loaded } from "@/components/ui/loaded";
import { queries } from "@/lib/client/queries";
import type { Impact } from "@/lib/contract/changes";
import type { Problem } from "@/lib/contract/common";

export function Findings({ of }: { of: Problem[] }): ReactNode {
  if (of.length > 0) return <Warnings of={of} />;
  return (
    <p role="status">
      <Status state="Ready">No findings</Status>
    </p>
  );
}

/** Members are asked for a dry run, so this loads by itself, and again only if the impact changes. */
export function Checks({ revision, impactId }: { revision: string; impactId: string }): ReactNode {
  const query = useQuery(queries.decisionPreview({ revisions: [revision] }, impactId));
  const checking = (
    <p role="progressbar" aria-label="Loading">
      <Status state="Progressing">Trying the result on the members…</Status>
    </p>
  );
  return (
    <Loaded query={query} what="the findings" skeleton={checking}>
      {({ findings }) => <Findings of={findings} />}
    </Loaded>
  );
}

/** The same answer also has the objects that charts render, which are shown once it is in. */
export function CheckedImpact({
  revision,
  impact,
}: {
  revision: string;
  impact: Impact;
}): ReactNode {
  const { data } = useQuery(queries.decisionPreview({ revisions: [revision] }, impact.id));
  return <ImpactView impact={data?.impact.id === impact.id ? data.impact : impact} />;
}
