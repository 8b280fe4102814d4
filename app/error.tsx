"use client";

import type { ReactNode } from "react";
import { Failure } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { failureOf } from "@/lib/client/call";

export default function Crashed({ error, reset }: { error: Error; reset: () => void }): ReactNode {
  return (
    <Page title="Something went wrong">
      <Failure title="This page could not be shown" failure={failureOf(error)} retry={reset} />
    </Page>
  );
}
