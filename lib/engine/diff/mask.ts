import { sameJson } from "@/lib/model/digest";
import { isSecret } from "@/lib/model/feed";
import { MASK, MASK_CHANGED } from "@/lib/model/mask";
import { type AnyObject, dig } from "@/lib/model/object";
import type { OverrideSpec } from "@/lib/model/resources";
import type { Path } from "@/lib/model/source";
import { fieldsOf } from "@/lib/model/workload";

const SECRET_FIELDS = ["data", "stringData"] as const;

/** A Secret's value for a key, as base64, whichever field holds it. */
function valueOf(secret: AnyObject | undefined, key: string): unknown {
  const text = dig(secret, "stringData", key);
  return typeof text === "string"
    ? Buffer.from(text).toString("base64")
    : (text ?? dig(secret, "data", key));
}

function mapValues(
  secret: AnyObject,
  map: (key: string, value: unknown, field: string) => unknown,
): AnyObject {
  const fields = SECRET_FIELDS.filter((field) => secret[field] !== undefined).map((field) => [
    field,
    Object.fromEntries(
      Object.entries(fieldsOf(secret[field])).map(([key, value]) => [key, map(key, value, field)]),
    ),
  ]);
  return { ...secret, ...Object.fromEntries(fields) };
}

function maskFor(before: unknown, after: unknown): string {
  return before === undefined || before === after ? MASK : MASK_CHANGED;
}

/** An open feed, fit to be shown. Given the object before it, it shows which values differ. */
export function maskFeed(object: AnyObject, before?: AnyObject): AnyObject {
  if (!isSecret(object)) return object;
  // A hand-written Manifest may hold values under a misspelt field, so only known ones are shown.
  const { apiVersion, kind, metadata, type, immutable, data, stringData } = object;
  const known = { apiVersion, kind, metadata, type, immutable, data, stringData };
  return mapValues(known, (key) => maskFor(valueOf(before, key), valueOf(object, key)));
}

/** Whatever patches a Secret is hidden whole. */
export function maskOverride(spec: OverrideSpec, before?: OverrideSpec): OverrideSpec {
  if (!isSecret(spec.feed) || !spec.overrides) return spec;
  const overrides = spec.overrides.map((entry, index) => ({
    ...entry,
    value: maskFor(before?.overrides?.[index]?.value, entry.value),
  }));
  return { ...spec, overrides };
}

/** Told of each mask that stands for nothing. */
export type Complain = (path: Path, message: string) => void;

const NOTHING_HIDDEN = `is ${MASK}, but no value is stored for it. Write the real value.`;

/** Puts the stored values in place of the masks that a user has sent back. */
export function unmaskFeed(
  object: AnyObject,
  stored: () => AnyObject | undefined,
  complain: Complain,
): AnyObject {
  if (!isSecret(object)) return object;
  return mapValues(object, (key, value, field) => {
    if (value !== MASK) return value;
    const before = stored();
    const kept = field === "data" ? valueOf(before, key) : dig(before, "stringData", key);
    if (kept === undefined) complain([field, key], `${field}.${key} ${NOTHING_HIDDEN}`);
    return kept;
  });
}

export function unmaskOverride(
  spec: OverrideSpec,
  stored: OverrideSpec | undefined,
  complain: Complain,
): OverrideSpec {
  if (!spec.overrides) return spec;
  // Aimed at another feed, a hidden patch would show its values there.
  const hidden =
    stored && isSecret(stored.feed) && sameJson(stored.feed, spec.feed)
      ? (stored.overrides ?? [])
      : [];
  const overrides = spec.overrides.map((entry, index) => {
    if (entry.value !== MASK) return entry;
    const namesakes = hidden.filter(({ name, type }) => name === entry.name && type === entry.type);
    // Among patches of one name, only the place tells which is meant, and only in a list as long.
    const samePlace =
      hidden.length === spec.overrides?.length
        ? namesakes.find((each) => each === hidden[index])
        : undefined;
    const kept = namesakes.length === 1 ? namesakes[0] : samePlace;
    if (!kept)
      complain(
        ["spec", "overrides", index, "value"],
        `spec.overrides[${index}].value ${NOTHING_HIDDEN}`,
      );
    return { ...entry, value: kept?.value ?? "" };
  });
  return { ...spec, overrides };
}
