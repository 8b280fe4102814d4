import { z } from "zod";
import type { Named, Strategy } from "@/lib/contract/common";
import { formatPath } from "@/lib/model/field-path";
import { NAMESPACE_RULE } from "@/lib/model/input-metadata";
import { APPS } from "@/lib/model/kinds/define";
import { feedFields, labelSelector } from "@/lib/model/kinds/fields";
import { isNamespaceName, isSubdomain } from "@/lib/model/name-rules";
import type { Path } from "@/lib/model/source";
import { editYaml, hasAliases, type YamlEdit } from "@/lib/model/yaml-edit";
import { isYamlError, parseValue } from "@/lib/model/yaml-read";

/** YAML reads a key with nothing after it as null, which means the same as leaving it out. */
function blankAs<T extends z.ZodType>(blank: unknown, schema: T): z.ZodType<z.output<T>> {
  return z.preprocess((value) => value ?? blank, schema);
}

const text = blankAs("", z.string());
const number = blankAs(undefined, z.number().optional());
const list = <T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> => blankAs([], z.array(item));

const dynamicDividing = z.looseObject({
  strategy: blankAs("Spread", z.enum(["Spread", "Binpack"])),
  minClusters: number,
  maxClusters: number,
  topologySpreadConstraints: list(
    z.object({ topologyKey: text, maxSkew: number, whenUnsatisfiable: text }),
  ),
});

/** Only what the form shows, and no stricter than it needs. The server judges the rest. */
const shown = z.object({
  apiVersion: z.literal(APPS),
  kind: z.literal("Subscription"),
  metadata: blankAs({}, z.object({ name: text, namespace: text })),
  spec: blankAs(
    {},
    z.looseObject({
      feeds: list(z.object(feedFields)),
      subscribers: list(z.object({ clusterAffinity: blankAs({}, labelSelector), weight: number })),
      clusterTolerations: list(
        z.object({
          key: text,
          operator: text,
          value: text,
          effect: text,
          tolerationSeconds: number,
        }),
      ),
      priority: number,
      schedulingStrategy: blankAs("Replication", z.enum(["Replication", "Dividing"])),
      dividingScheduling: blankAs(
        {},
        z.object({
          type: blankAs("Static", z.enum(["Static", "Dynamic"])),
          dynamicDividing: blankAs(undefined, dynamicDividing.optional()),
        }),
      ),
    }),
  ),
});
export type Form = z.output<typeof shown>;
export type Dynamic = z.output<typeof dynamicDividing>;

export const DYNAMIC_PATH = ["spec", "dividingScheduling", "dynamicDividing"];

export function blankSubscription(namespace: string): string {
  return `apiVersion: ${APPS}
kind: Subscription
metadata:
  name: ""
  namespace: ${JSON.stringify(namespace)}
spec:
  feeds: []
  subscribers:
    - clusterAffinity: {}
  schedulingStrategy: Replication
`;
}

/** The form is only a view of the text. `obstacle` says why it cannot edit this one. */
export function readForm(yaml: string): { form?: Form; obstacle?: string } {
  try {
    const { data: form, error } = shown.safeParse(parseValue(yaml));
    const [issue] = error?.issues ?? [];
    if (issue)
      return { obstacle: `${formatPath(issue.path as Path) || "The text"}: ${issue.message}` };
    return hasAliases(yaml)
      ? { form, obstacle: "It has aliases, so an edit of one field could change others." }
      : { form };
  } catch (error) {
    if (isYamlError(error)) return { obstacle: `Line ${error.at.line}: ${error.reason}` };
    throw error;
  }
}

export function nameOf({ metadata: { namespace, name } }: Form): Named {
  return { namespace: namespace || "default", name };
}

export function nameMistakes(form: Form): Partial<Named> {
  const { namespace, name } = nameOf(form);
  return {
    name: isSubdomain(name)
      ? undefined
      : "Use lower-case letters, digits, hyphens and dots, starting and ending with a letter or digit.",
    namespace: isNamespaceName(namespace) ? undefined : `Use ${NAMESPACE_RULE}.`,
  };
}

/** Placement does not have to wait for a name. Undefined while there is nothing to ask. */
export function textToPlace(yaml: string): string | undefined {
  const { form } = readForm(yaml);
  if (!form) return undefined;
  const { name, namespace } = nameMistakes(form);
  if (namespace) return undefined;
  return name ? editYaml(yaml, [[["metadata", "name"], "not-yet-named"]]) : yaml;
}

export function strategyIn({ spec }: Form): Strategy {
  return spec.schedulingStrategy === "Replication" ? "Replication" : spec.dividingScheduling.type;
}

export function dynamicIn({ spec }: Form): Dynamic {
  return spec.dividingScheduling.dynamicDividing ?? dynamicDividing.parse({});
}

/** Weights and Dynamic's rules stay, so that trying another strategy loses nothing. */
export function toStrategy({ spec }: Form, strategy: Strategy): YamlEdit[] {
  const divides = strategy !== "Replication";
  const edits: YamlEdit[] = [[["spec", "schedulingStrategy"], divides ? "Dividing" : strategy]];
  if (divides) edits.push([["spec", "dividingScheduling", "type"], strategy]);
  else if (!spec.dividingScheduling.dynamicDividing)
    edits.push([["spec", "dividingScheduling"], undefined]);
  return edits;
}

export type Toleration = Form["spec"]["clusterTolerations"][number];

export const TOLERATIONS_PATH = ["spec", "clusterTolerations"];

/** Sets one field of a toleration, and takes out what the hub would refuse beside it. Empty text is no field. */
export function toTolerate(
  index: number,
  field: "key" | "operator" | "value" | "effect",
  text: string,
): YamlEdit[] {
  const at = (name: string): Path => [...TOLERATIONS_PATH, index, name];
  const edits: YamlEdit[] = [[at(field), text || undefined]];
  if (field === "operator" && text === "Exists") edits.push([at("value"), undefined]);
  if (field === "effect" && text !== "NoExecute") edits.push([at("tolerationSeconds"), undefined]);
  return edits;
}

const KNOWN = [
  "feeds",
  "subscribers",
  "clusterTolerations",
  "priority",
  "schedulingStrategy",
  "dividingScheduling",
];
/** The hub adds these to every Subscription. */
const DEFAULTS = new Map([
  ["schedulerName", "default"],
  ["preemptionPolicy", "PreemptLowerPriority"],
]);

/** Fields that may bear on the placement, and that the form has no control for. */
export function otherFields(form: Form): string[] {
  const known = [...KNOWN, ...Object.keys(dynamicDividing.shape)];
  return Object.entries({ ...form.spec, ...dynamicIn(form) })
    .filter(([key, value]) => !known.includes(key) && DEFAULTS.get(key) !== value)
    .map(([key]) => key);
}
