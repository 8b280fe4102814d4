"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { Tooltip } from "radix-ui";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/empty";
import { TextLink } from "@/components/ui/link";
import { followEvents } from "@/lib/client/events";
import { useSignedOut } from "@/lib/client/login";
import { createQueryClient } from "@/lib/client/query-client";

export function Providers({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(createQueryClient);
  const signedOut = useSignedOut();

  useEffect(() => (signedOut ? client.clear() : followEvents(client)), [client, signedOut]);

  if (signedOut) return <SignedOut {...signedOut} />;
  return (
    <QueryClientProvider client={client}>
      <Tooltip.Provider delayDuration={300}>{children}</Tooltip.Provider>
    </QueryClientProvider>
  );
}

function SignedOut({ provider }: { provider?: string }): ReactNode {
  return (
    <main className="grid h-dvh place-content-center">
      <title>Signed out · Berth</title>
      <h1 className="sr-only">Berth</h1>
      <Empty
        title="You are signed out"
        action={<Button onClick={() => location.reload()}>Sign in</Button>}
      >
        Sign in again to come back to this page.{" "}
        {provider && (
          <>
            On a shared computer, also{" "}
            <TextLink href={provider}>sign out of {new URL(provider).host}</TextLink>.
          </>
        )}
      </Empty>
    </main>
  );
}
