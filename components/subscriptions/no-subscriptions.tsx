import type { ReactNode } from "react";
import { TemplateButton } from "@/components/editor/template-button";
import { Empty } from "@/components/ui/empty";

export function NoSubscriptions(): ReactNode {
  return (
    <Empty title="No apps yet" action={<TemplateButton template="divided" />}>
      A Subscription says which objects go to which clusters. You will see what it does before
      anything ships.
    </Empty>
  );
}
