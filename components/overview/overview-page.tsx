"use client";

import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Loaded } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { PageSkeleton } from "@/components/ui/skeleton";
import { queries } from "@/lib/client/queries";
import { urls } from "@/lib/client/urls";
import { Attention } from "./attention";
import { Fleet } from "./fleet";

export function OverviewPage(): ReactNode {
  const query = useQuery(queries.overview);
  const deliver = (
    <ButtonLink needs="edit" href={urls.editor}>
      <Plus /> Deliver an app
    </ButtonLink>
  );
  return (
    <Page title="Overview" actions={deliver}>
      <Loaded query={query} what="the fleet" skeleton={<PageSkeleton />}>
        {(overview) => (
          <>
            <Attention groups={overview.attention} />
            <Fleet overview={overview} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
