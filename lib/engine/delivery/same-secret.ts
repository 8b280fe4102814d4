import { sameJson } from "@/lib/model/digest";
import { isSecret } from "@/lib/model/feed";
import type { AnyObject } from "@/lib/model/object";
import { unlessSealed, unsealFeed, type Vault } from "@/lib/model/sealed";
import { withPlainData } from "@/lib/model/secret-data";

/**
 * Whether two Secrets that are stored differently give the same one on a member. Either may be sealed,
 * or use `stringData`. One that cannot be opened equals no other.
 */
export function areSameSecret(
  vault: Vault,
  namespace: string,
  a: AnyObject,
  b: AnyObject,
): boolean {
  const open = (secret: AnyObject): AnyObject =>
    withPlainData(unsealFeed(vault, namespace, secret));
  return isSecret(a) && (unlessSealed(() => sameJson(open(a), open(b))) ?? false);
}
