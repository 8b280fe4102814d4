import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { failureOf } from "./call";
import { markSignedOut } from "./login";

function noticeSignOut(error: unknown): void {
  if (failureOf(error).code === "Unauthorized") markSignedOut();
}

export function createQueryClient(): QueryClient {
  return new QueryClient({
    queryCache: new QueryCache({ onError: noticeSignOut }),
    mutationCache: new MutationCache({ onError: noticeSignOut }),
    // Berth often runs on loopback, where it answers while the browser believes itself offline.
    defaultOptions: {
      // The event stream says when to read again, after a failure too.
      queries: { networkMode: "always", retry: false, refetchOnWindowFocus: false },
      mutations: { networkMode: "always" },
    },
  });
}
