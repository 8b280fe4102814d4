import { failed, progressing, type State } from "@/lib/engine/delivery/health";
import { isKubeError } from "@/lib/kube/errors";
import { isSecret } from "@/lib/model/feed";
import { MASK } from "@/lib/model/mask";
import type { AnyObject } from "@/lib/model/object";
import { fieldsOf } from "@/lib/model/workload";

/** A member's refusal, fit for a status. No answer at all is no verdict on the object, and is thrown on. */
export function refusalOf(error: unknown, object?: AnyObject): State {
  if (!isKubeError(error) || error.status === 0) throw error;
  if (error.status === 409) return progressing("It was changed by another writer just now.");
  if (!object || !isSecret(object)) return failed(error.message);

  // An API server quotes the values that it refuses, after the field and the kind of mistake.
  const causes = error.causes
    .filter(({ field }) => field)
    .map(({ field, message = "" }) => `${field}: ${withoutQuotation(message)}`);
  return failed(withoutValues(causes.join("; ") || error.message, object));
}

function withoutQuotation(message: string): string {
  return message.startsWith("Invalid value") ? "Invalid value" : message;
}

function withoutValues(message: string, secret: AnyObject): string {
  const forms = Object.values(fieldsOf(secret.data)).flatMap((encoded) => {
    const plain = Buffer.from(String(encoded), "base64").toString();
    return [String(encoded), plain, JSON.stringify(plain).slice(1, -1)];
  });
  return forms
    .filter((form) => form !== "")
    .sort((a, b) => b.length - a.length)
    .reduce((text, form) => text.replaceAll(form, MASK), message);
}
