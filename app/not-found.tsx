import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { Page } from "@/components/ui/page";
import { urls } from "@/lib/client/urls";

export default function NotFound(): ReactNode {
  return (
    <Page title="No such page">
      <Empty
        title="Nothing is at this address"
        action={<ButtonLink href={urls.overview}>Go to the overview</ButtonLink>}
      >
        The link may be mistyped, or made for another version of Berth.
      </Empty>
    </Page>
  );
}
