import { useEffect } from "react";
import { call } from "@/lib/client/call";
import type { ChangeFlow } from "@/lib/client/change-flow";
import { storedInstead } from "@/lib/client/overtaken";
import { getSource } from "@/lib/contract/feeds";
import { feedKey } from "@/lib/model/feed";
import { setStored, useDraft } from "./draft";

/** A file whose stored object has changed since it was opened. */
export interface Overtaken {
  name: string;
  origin: string;
  stored: string;
  now: string;
}

export function useOvertaken({ preview, committed }: ChangeFlow): Overtaken[] {
  const files = useDraft((draft) => draft.files);

  // The user's own write is the next edit's start. If it cannot be read, they are asked once too often.
  useEffect(() => {
    for (const { object } of committed?.results ?? []) {
      const origin = feedKey(object);
      if (!useDraft.getState().files.some((file) => file.origin === origin)) continue;
      call(getSource, object).then(
        ({ yaml }) => setStored(origin, yaml),
        () => {},
      );
    }
  }, [committed]);

  if (!preview || committed) return [];
  return files.flatMap(({ name, origin, stored }) => {
    if (origin === undefined || stored === undefined) return [];
    const now = storedInstead(preview, origin, stored);
    return now === undefined ? [] : { name, origin, stored, now };
  });
}
