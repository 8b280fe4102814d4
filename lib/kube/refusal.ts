import type { KubeError } from "./errors";
import { isSecret } from "@/lib/model/feed";
import { MASK } from "@/lib/model/mask";
import type { AnyObject } from "@/lib/model/object";
import { fieldsOf } from "@/lib/model/workload";

/** An API server's refusal of an object, without any of a Secret's values. */
export function refusalText(error: KubeError, object?: AnyObject): string {
  if (!object || !isSecret(object)) return withoutDumps(error);

  // An API server quotes the values that it refuses, after the field and the kind of mistake.
  const causes = error.causes
    .filter(({ field }) => field)
    .map(({ field, message = "" }) => `${field}: ${withoutQuotation(message)}`);
  return withoutValues(causes.join("; ") || error.message, object);
}

/** A server quotes a whole pod template before it says "field is immutable", which a status would cut off. */
function withoutDumps({ message, causes }: KubeError): string {
  return causes.reduce((text, { message: cause = "" }) => {
    const short = cause.replace(/^(Invalid value): .{200,}[}\]]: /s, "$1: ");
    return text.replace(cause, () => short);
  }, message);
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
