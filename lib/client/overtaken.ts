import type { Preview } from "@/lib/contract/changes";
import { feedKey } from "@/lib/model/feed";

/**
 * What a previewed write would replace, if that is not the text that its draft started from. Empty
 * stands for no object. A commit is bound to its preview, so nothing can slip in after this check.
 */
export function storedInstead({ hub }: Preview, key: string, base: string): string | undefined {
  const write = hub.items.find(({ object }) => feedKey(object) === key);
  if (!write || write.action === "Unchanged") return undefined;
  const stored = write.before ?? "";
  return stored === base ? undefined : stored;
}
