import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { More } from "@/components/ui/pager";
import type { Some } from "@/lib/contract/common";

const TITLES = {
  groups: "Node groups are not in force everywhere",
  rules: "This list is not complete",
};

interface GapsProps {
  among: keyof typeof TITLES;
  of?: Some<{ cluster: string; message: string }>;
  banner?: boolean;
}

/** The clusters for which a list of node policies does not tell the whole story. */
export function Gaps({ among, of, banner }: GapsProps): ReactNode {
  if (!of?.total) return null;
  return (
    <Notice tone="warn" title={TITLES[among]} banner={banner}>
      {of.items.map(({ cluster, message }) => (
        <p key={cluster + message}>
          {cluster}: {message}
        </p>
      ))}
      <More of={of} />
    </Notice>
  );
}
