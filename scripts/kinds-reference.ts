import { z } from "zod";
import { groupBy } from "@/lib/model/collections";
import { affinity } from "@/lib/model/kinds/affinity";
import type { Kind } from "@/lib/model/kinds/define";
import { condition, drift, feed, labelSelector, taint, toleration } from "@/lib/model/kinds/fields";
import { hubKinds, memberKinds, nodeKinds } from "@/lib/model/resources";

type Schema = z.core.JSONSchema.JSONSchema;

const schemaOf = (type: z.ZodType): Schema => z.toJSONSchema(type, { io: "input" });
const fieldsOf = ({ properties }: Schema): string => JSON.stringify(properties);

/** Several kinds have these, so their fields are listed once. */
const SHARED = Object.entries({
  Condition: condition,
  Drift: drift,
  Feed: feed,
  LabelSelector: labelSelector,
  Taint: taint,
  Toleration: toleration,
}).map(([name, type]) => ({ name, schema: schemaOf(type) }));

const NAMES = new Map([
  ...SHARED.map(({ name, schema }) => [fieldsOf(schema), linkTo(name)] as const),
  [fieldsOf(schemaOf(affinity)), "a pod's affinity"],
]);

const INTRODUCTION = `# Kinds

Every kind that Berth serves, with its fields. \`npm run reference\` writes this page from the schemas in
\`lib/model/kinds\`. \`kubectl explain\` and the editor's hover show the same text.

A field in **bold** is required wherever its parent is present. \`[]\` stands for each item of a list, and \`*\` for each
value of a map. Of the kinds that Berth writes itself, only the first two levels are listed.`;

/** The text of docs/kinds.md. */
export function kindsReference(): string {
  const kinds = [...hubKinds, ...nodeKinds, ...memberKinds];
  const groups = [...groupBy(kinds, ({ apiVersion }) => apiVersion)];
  const index = groups.flatMap(([, members]) =>
    members.map((kind) => [linkTo(kind.kind), placeOf(kind), escaped(kind.description)]),
  );
  const parts = [
    INTRODUCTION,
    table(["Kind", "Lives on", "Is"], index),
    ...groups.flatMap(([apiVersion, members]) => [`## ${apiVersion}`, ...members.map(section)]),
    "## Shared types",
    ...SHARED.flatMap(({ name, schema }) => [`### ${name}`, fieldTable(schema)]),
  ];
  return `${parts.join("\n\n")}\n`;
}

function placeOf(kind: Kind): string {
  return hubKinds.includes(kind) ? "The hub" : "Members";
}

function section(kind: Kind): string {
  const facts = [
    kind.namespaced ? "Namespaced." : "Cluster-scoped.",
    `For kubectl: ${[kind.plural, ...(kind.shortNames ?? [])].map(code).join(", ")}.`,
    kind.olderVersions && `Also served as ${kind.olderVersions.map(code).join(", ")}.`,
    kind.onlyName && `Its name must be ${code(kind.onlyName)}.`,
    kind.longestName && `Its name has at most ${kind.longestName} characters.`,
  ];
  const about = [escaped(kind.description), ...facts].filter(Boolean).join(" ");
  const depth = kind.userWritten || nodeKinds.includes(kind) ? Infinity : 2;
  return [`### ${kind.kind}`, about, fieldTable(schemaOf(kind.body), depth)].join("\n\n");
}

function fieldTable(schema: Schema, depth = Infinity): string {
  const rows = rowsOf(schema, "").filter(([path = ""]) => path.split(".").length <= depth);
  return table(["Field", "Type", "Meaning"], rows);
}

function rowsOf({ properties = {}, required = [] }: Schema, parent: string): string[][] {
  return Object.entries(properties).flatMap(([name, value]) => {
    const field = asSchema(value) ?? {};
    const path = parent + name;
    const fallback =
      field.default !== undefined && `Default: ${code(JSON.stringify(field.default))}.`;
    const meaning = [escaped(field.description ?? ""), fallback].filter(Boolean).join(" ");
    const title = required.includes(name) ? `**${code(path)}**` : code(path);
    return [[title, typeOf(field), meaning], ...rowsWithin(field, path)];
  });
}

function rowsWithin(schema: Schema, path: string): string[][] {
  const [item, value] = [asSchema(schema.items), asSchema(schema.additionalProperties)];
  if (item) return rowsWithin(item, `${path}[]`);
  if (value) return rowsWithin(value, `${path}.*`);
  return NAMES.has(fieldsOf(schema)) ? [] : rowsOf(schema, `${path}.`);
}

function typeOf(schema: Schema): string {
  const [item, value] = [asSchema(schema.items), asSchema(schema.additionalProperties)];
  if (schema.enum) return schema.enum.map((each) => code(String(each) || '""')).join(", ");
  if (schema["x-kubernetes-int-or-string"]) return "integer or string";
  if (schema["x-kubernetes-preserve-unknown-fields"]) return "any object";
  if (item) return `list of ${typeOf(item)}`;
  if (value) return `map of ${typeOf(value)}`;
  if (schema.format === "date-time") return "time";
  if (schema.format === "byte") return "base64";
  return NAMES.get(fieldsOf(schema)) ?? String(schema.type ?? "any");
}

function asSchema(value: Schema["items"]): Schema | undefined {
  return typeof value === "object" && !Array.isArray(value) ? value : undefined;
}

function table(titles: string[], rows: string[][]): string {
  const lines = [titles, titles.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function linkTo(heading: string): string {
  return `[${heading}](#${heading.toLowerCase()})`;
}

function code(text: string): string {
  return `\`${text}\``;
}

/** Descriptions are plain text, not Markdown. */
function escaped(text: string): string {
  return text.replace(/[\\|<*_[]/g, "\\$&");
}
