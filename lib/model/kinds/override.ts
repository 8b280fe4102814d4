import { z } from "zod";
import { APPS, column, defineKind, type ObjectOf } from "./define";
import { feed, flag, labelSelector, text } from "./fields";

const overrideEntry = z.strictObject({
  name: text("A name for messages. It need not be unique."),
  type: z
    .enum(["Helm", "JSONPatch", "MergePatch", "FieldJSONPatch", "FieldMergePatch"])
    .describe(
      "JSONPatch is a list of operations (RFC 6902), MergePatch a partial object (RFC 7386).",
    ),
  value: z.string().describe("The patch, as YAML or JSON text."),
  overrideChart: flag("For the type Helm: patch the HelmChart itself, not its values."),
  fieldPath: text("For the Field types: a JSON Pointer to the string that holds a document."),
  fieldFormat: z
    .enum(["YAML", "JSON"])
    .optional()
    .describe("For the Field types: the format of that string. Absent means YAML."),
});
export type OverrideEntry = z.output<typeof overrideEntry>;

const localizationSpec = z.strictObject({
  feed: feed.optional().describe("The object to change, in every Subscription that delivers it."),
  overridePolicy: z
    .enum(["ApplyNow", "ApplyLater"])
    .default("ApplyLater")
    .describe(
      "ApplyNow ships at once. ApplyLater waits for an approval, or for the next update of the feed or its Subscription.",
    ),
  priority: z
    .int32()
    .min(0)
    .max(1000)
    .default(500)
    .describe("Higher applies later, and so wins. Any Localization beats any Globalization."),
  overrides: z.array(overrideEntry).optional().describe("The patches, applied in this order."),
});

export const globalizationSpec = localizationSpec.extend({
  clusterAffinity: labelSelector.optional().describe("Picks clusters. Absent or {} picks all."),
});
export type OverrideSpec = z.output<typeof globalizationSpec>;

const columns = [
  column("Feed kind", ".spec.feed.kind"),
  column("Feed", ".spec.feed.name"),
  column("Policy", ".spec.overridePolicy"),
  column("Priority", ".spec.priority", "integer"),
];

export const globalizations = defineKind(
  {
    apiVersion: APPS,
    kind: "Globalization",
    plural: "globalizations",
    namespaced: false,
    shortNames: ["glob", "global"],
    userWritten: true,
    description: "Changes one feed on many clusters.",
    columns,
  },
  z.strictObject({ spec: globalizationSpec.describe("What to change, where and when.") }),
);

export const localizations = defineKind(
  {
    apiVersion: APPS,
    kind: "Localization",
    plural: "localizations",
    namespaced: true,
    shortNames: ["loc", "local"],
    userWritten: true,
    description: "Changes one feed on the cluster whose hub namespace it is in.",
    columns,
  },
  z.strictObject({ spec: localizationSpec.describe("What to change, and when.") }),
);

/** A Globalization or a Localization. */
export type Override = ObjectOf<typeof globalizations>;

export const overrideName = z.strictObject({
  kind: z.enum(["Globalization", "Localization"]),
  namespace: z.string().optional(),
  name: z.string(),
});
export type OverrideName = z.output<typeof overrideName>;
