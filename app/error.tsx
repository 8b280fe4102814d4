"use client";

import { type ReactNode, useEffect } from "react";
import { NotLoaded } from "@/components/ui/lazy";
import { Failure } from "@/components/ui/loaded";
import { Page } from "@/components/ui/page";
import { failureOf } from "@/lib/client/call";
import { onReconnect } from "@/lib/client/events";

export default function Crashed({ error, reset }: { error: Error; reset: () => void }): ReactNode {
  if (error.name === "ChunkLoadError") return <Interrupted error={error} />;
  return (
    <Page title="Something went wrong">
      <Failure title="This page could not be shown" failure={failureOf(error)} retry={reset} />
    </Page>
  );
}

/** The connection ended between a page and its code. Next never asks for that again, short of a reload. */
function Interrupted({ error }: { error: Error }): ReactNode {
  useEffect(() => onReconnect(() => location.reload()), []);
  return (
    <Page title="Not loaded yet">
      <NotLoaded error={error} />
    </Page>
  );
}
