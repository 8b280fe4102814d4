import { isSecret } from "./feed";
import type { AnyObject } from "./object";
import { fieldsOf } from "./workload";

/** Server-side apply cannot take back a key that it wrote through `stringData`. */
export function withPlainData(object: AnyObject): AnyObject {
  if (!isSecret(object) || object.stringData === undefined) return object;
  const { stringData, ...rest } = object;
  const encoded = Object.entries(fieldsOf(stringData)).map(([key, text]) => [
    key,
    Buffer.from(String(text ?? "")).toString("base64"),
  ]);
  return { ...rest, data: { ...fieldsOf(object.data), ...Object.fromEntries(encoded) } };
}
