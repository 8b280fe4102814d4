import { fieldIssue, type FieldIssue, mustBeText, typeOf, unknownField } from "./field-path";
import { MASK, MASK_CHANGED } from "./mask";
import { isRecord, type KubeObject } from "./object";

const FIELDS = ["apiVersion", "kind", "metadata", "type", "immutable", "data", "stringData"];
const KEY = /^(?!\.$|\.\.)[-.\w]{1,253}$/;

/**
 * What an API server would refuse in a Secret. Its own messages quote the values, so these checks
 * come first, and name only keys.
 */
export function checkSecret(object: KubeObject | Record<string, unknown>): FieldIssue[] {
  const secret = object as Record<string, unknown>;
  const { type, immutable } = secret;
  // Under a misspelt `stringData`, values would be neither sealed nor masked.
  const issues = Object.keys(secret)
    .filter((field) => !FIELDS.includes(field))
    .map((field) => unknownField([], field, FIELDS));
  if (typeof (type ?? "") !== "string") issues.push(mustBeText(["type"], type));
  if (typeof (immutable ?? false) !== "boolean") {
    issues.push(fieldIssue(["immutable"], "must be true or false."));
  }
  return [...issues, ...checkValues(secret, "data"), ...checkValues(secret, "stringData")];
}

function checkValues(secret: Record<string, unknown>, field: "data" | "stringData"): FieldIssue[] {
  const values = secret[field] ?? {};
  if (!isRecord(values))
    return [fieldIssue([field], `must be a mapping, but is ${typeOf(values)}.`)];
  return Object.entries(values).flatMap(([key, value]) => {
    const path = [field, key];
    if (!KEY.test(key)) {
      return fieldIssue(path, "is not a valid key: use up to 253 letters, digits, -, _ and dots.");
    }
    if (typeof value !== "string") return mustBeText(path, value);
    if (value === MASK_CHANGED) {
      return fieldIssue(path, "is a placeholder from a diff. Write the real value.");
    }
    if (field === "data" && value !== MASK && !isBase64(value)) {
      return fieldIssue(path, "must be base64. Plain text goes under stringData.");
    }
    return [];
  });
}

/** As an API server reads it: padded, with line breaks allowed. */
function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, "");
  return joined.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(joined);
}
