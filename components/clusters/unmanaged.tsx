import type { ReactNode } from "react";
import { Identifier } from "@/components/ui/copy";
import { Notice } from "@/components/ui/notice";
import type { ClusterDetail } from "@/lib/contract/clusters";
import { counted } from "@/lib/model/wording";

export function Unmanaged({ cluster: { unmanaged } }: { cluster: ClusterDetail }): ReactNode {
  if (unmanaged.length === 0) return null;
  return (
    <Notice tone="warn" title="Some delivered objects are unmanaged">
      <p>
        This hub has no order about them, so they keep running as they are. To remove them, delete
        their AppliedManifestWork on the member.
      </p>
      <ul className="max-h-40 overflow-y-auto">
        {unmanaged.map(({ inventory, work, objects, otherHub }) => (
          <li key={inventory} className="flex flex-wrap items-center gap-x-2">
            {work}: {counted(objects, "object")}
            {otherHub && " from another hub"}
            <Identifier text={inventory} what="the AppliedManifestWork's name" />
          </li>
        ))}
      </ul>
    </Notice>
  );
}
