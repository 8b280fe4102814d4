import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { urls } from "@/lib/client/urls";

export function NoSubscriptions(): ReactNode {
  const start = (
    <ButtonLink needs="edit" variant="primary" href={urls.template("divided")}>
      Start from a template
    </ButtonLink>
  );
  return (
    <Empty title="No apps yet" action={start}>
      A Subscription says which objects go to which clusters. You will see what it does before
      anything ships.
    </Empty>
  );
}
