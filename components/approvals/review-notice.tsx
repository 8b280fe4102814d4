import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { urls } from "@/lib/client/urls";
import type { RevisionRow } from "@/lib/contract/overrides";
import { describe } from "@/lib/model/feed";

export function ReviewNotice(props: Pick<RevisionRow, "revision" | "override">): ReactNode {
  const review = <ButtonLink href={urls.approval(props.revision)}>Review</ButtonLink>;
  return (
    <Notice
      tone="waiting"
      title={`${describe(props.override)} waits for approval`}
      action={review}
    />
  );
}
