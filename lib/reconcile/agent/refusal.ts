import { failed, progressing, type State } from "@/lib/engine/delivery/health";
import { isFieldConflict, isKubeError } from "@/lib/kube/errors";
import { refusalText } from "@/lib/kube/refusal";
import type { AnyObject } from "@/lib/model/object";
import { isSealError } from "@/lib/model/sealed";

/** A member's refusal, fit for a status. No answer at all is no verdict on the object, and is thrown on. */
export function refusalOf(error: unknown, object?: AnyObject): State {
  if (isSealError(error)) return failed(`It cannot be applied: ${error.message}.`);
  if (!isKubeError(error) || error.status === 0) throw error;
  if (error.status === 409 && !isFieldConflict(error))
    return progressing("It was changed by another writer just now.");
  return failed(refusalText(error, object));
}
