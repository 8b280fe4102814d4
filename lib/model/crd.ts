import { z } from "zod";
import { customResourceDefinitions } from "./core-resources";
import type { Kind, PrinterColumn } from "./kinds/define";
import { type AnyObject, splitApiVersion } from "./object";

type Schema = z.core.JSONSchema.BaseSchema;

const AGE: PrinterColumn = { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" };

export function crdName(kind: Kind): string {
  return `${kind.plural}.${splitApiVersion(kind.apiVersion).group}`;
}

/** The CustomResourceDefinition that makes an API server serve a kind. */
export function crdOf(kind: Kind): AnyObject {
  const { group, version } = splitApiVersion(kind.apiVersion);
  return {
    apiVersion: customResourceDefinitions.apiVersion,
    kind: customResourceDefinitions.kind,
    metadata: { name: crdName(kind) },
    spec: {
      group,
      scope: kind.namespaced ? "Namespaced" : "Cluster",
      names: namesOf(kind, group),
      versions: [version, ...(kind.olderVersions ?? [])].map((name) => ({
        name,
        served: true,
        storage: name === version,
        schema: { openAPIV3Schema: structuralSchema(kind) },
        additionalPrinterColumns: [...(kind.columns ?? []), AGE].map(printerColumn),
        ...("status" in kind.body.shape && { subresources: { status: {} } }),
      })),
    },
  };
}

function namesOf({ kind, plural, shortNames }: Kind, group: string): object {
  const category = categoryOf(group);
  return {
    kind,
    listKind: `${kind}List`,
    plural,
    singular: kind.toLowerCase(),
    ...(shortNames && { shortNames }),
    ...(category && { categories: [category] }),
  };
}

function categoryOf(group: string): string | undefined {
  if (group.endsWith(".clusternet.io")) return "clusternet";
  return group === "berth.dev" ? "berth" : undefined;
}

function printerColumn({ wide, ...column }: PrinterColumn): object {
  return wide ? { ...column, priority: 1 } : column;
}

function structuralSchema(kind: Kind): Schema {
  const body = z.toJSONSchema(kind.body, {
    target: "openapi-3.0",
    io: "input",
    override: ({ jsonSchema }) => makeStructural(jsonSchema),
  });
  return {
    ...body,
    description: kind.description,
    properties: {
      apiVersion: { type: "string" },
      kind: { type: "string" },
      metadata: {
        type: "object",
        ...(kind.onlyName && { properties: { name: { type: "string", enum: [kind.onlyName] } } }),
        ...(kind.longestName && {
          properties: { name: { type: "string", maxLength: kind.longestName } },
        }),
      },
      ...body.properties,
    },
  };
}

/** Rewrites one node into the subset of JSON Schema that API servers take. */
function makeStructural(schema: Schema): void {
  if (schema.unchecked) {
    for (const key of Object.keys(schema)) delete schema[key];
    schema["x-kubernetes-preserve-unknown-fields"] = true;
  }
  delete schema.propertyNames;
  // A server prunes or refuses unknown fields by itself, and rejects a schema that says so.
  if (schema.additionalProperties === false || schema["x-kubernetes-preserve-unknown-fields"]) {
    delete schema.additionalProperties;
  }
  if (schema.type !== "integer") return;
  // The bounds stay: a server does not hold a number to its format.
  schema.format ??= "int32";
}
