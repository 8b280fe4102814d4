import { z } from "zod";
import { apiPath, type KubeClient } from "@/lib/kube/client";
import { dig, isRecord } from "@/lib/model/object";
import { hubKinds, manifests, nodeKinds } from "@/lib/model/resources";
import { fieldsOf, itemsOf } from "@/lib/model/workload";
import type { Context } from "./context";

type Schema = Record<string, unknown>;

/** The kinds that people deliver most. The hub's own OpenAPI documents describe them. */
const COMMON_KINDS: Record<string, string[]> = {
  v1: [
    "Namespace",
    "Service",
    "ConfigMap",
    "Secret",
    "ServiceAccount",
    "PersistentVolumeClaim",
    "Pod",
    "ResourceQuota",
    "LimitRange",
  ],
  "apps/v1": ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"],
  "batch/v1": ["Job", "CronJob"],
  "autoscaling/v2": ["HorizontalPodAutoscaler"],
  "networking.k8s.io/v1": ["Ingress", "NetworkPolicy"],
  "policy/v1": ["PodDisruptionBudget"],
  "rbac.authorization.k8s.io/v1": ["Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"],
};
const METADATA = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";
/** Another place may have added any of these, so an export must not be marked as wrong. */
const ANY: Schema = {};

interface KindSchema {
  apiVersion: string;
  kind: string;
  schema: Schema;
}

const built = new WeakMap<KubeClient, Promise<Schema>>();

export function getEditorSchema({ fleet: { hub } }: Context): Promise<Schema> {
  const schema = built.get(hub) ?? build(hub);
  built.set(hub, schema);
  schema.catch(() => built.delete(hub));
  return schema;
}

async function build(hub: KubeClient): Promise<Schema> {
  const definitions = new Definitions();
  const common = await Promise.all(
    Object.entries(COMMON_KINDS).map(async ([apiVersion, kinds]) => {
      const document = await hub.json({ path: `/openapi/v3${apiPath(apiVersion)}` });
      const schemas = fieldsOf(dig(document, "components", "schemas"));
      return kinds.flatMap((kind): KindSchema[] => {
        const name = Object.keys(schemas).find((each) =>
          itemsOf(dig(schemas[each], "x-kubernetes-group-version-kind")).some(
            (gvk) => gvk.kind === kind,
          ),
        );
        return name ? [{ apiVersion, kind, schema: definitions.refer(schemas, name) }] : [];
      });
    }),
  );
  const kinds = [...ownKinds(), ...common.flat()];
  const examples = (field: "apiVersion" | "kind"): string[] => [
    ...new Set(kinds.map((each) => each[field])),
  ];
  return {
    // Nothing is required here: an empty file, or the nothing after a last `---`, is no mistake.
    type: ["object", "null"],
    properties: {
      apiVersion: {
        type: "string",
        description: "The object's API group and version.",
        examples: examples("apiVersion"),
      },
      kind: { type: "string", description: "The object's kind.", examples: examples("kind") },
    },
    allOf: kinds.map(({ apiVersion, kind, schema }) => ({
      if: {
        type: "object",
        required: ["apiVersion", "kind"],
        properties: { apiVersion: { const: apiVersion }, kind: { const: kind } },
      },
      then: schema,
    })),
    definitions: definitions.all,
  };
}

function ownKinds(): KindSchema[] {
  return [...hubKinds.filter((kind) => kind.userWritten && kind !== manifests), ...nodeKinds].map(
    ({ apiVersion, kind, description, body }) => {
      const { $schema, properties, ...schema } = z.toJSONSchema(body, {
        target: "draft-7",
        io: "input",
        override: ({ jsonSchema }) => {
          const rules = itemsOf(jsonSchema["x-kubernetes-validations"]);
          if (rules.some(({ rule }) => rule === "false")) jsonSchema.doNotSuggest = true;
        },
      });
      const common = {
        apiVersion: ANY,
        kind: { description },
        metadata: { $ref: `#/definitions/${METADATA}` },
        status: ANY,
      };
      return { apiVersion, kind, schema: { ...schema, properties: { ...properties, ...common } } };
    },
  );
}

/** Collects the OpenAPI schemas that are referred to, as JSON Schema that refuses unknown fields. */
class Definitions {
  readonly all: Record<string, Schema> = {};

  refer(schemas: Schema, name: string): Schema {
    if (!(name in this.all)) {
      this.all[name] = {};
      this.all[name] = this.convert(schemas, fieldsOf(schemas[name]));
    }
    return { $ref: `#/definitions/${name}` };
  }

  private convert(schemas: Schema, schema: Schema): Schema {
    const { description, type, required, properties, items, additionalProperties, oneOf } = schema;
    const reference = schema.$ref ?? itemsOf(schema.allOf)[0]?.$ref;
    if (typeof reference === "string")
      return { ...this.refer(schemas, reference.split("/").at(-1) ?? ""), description };

    const inner = (value: unknown): Schema | undefined =>
      isRecord(value) ? this.convert(schemas, value) : undefined;
    const fields = Object.entries(fieldsOf(properties)).map(([field, value]) => [
      field,
      field === "status" ? ANY : inner(value),
    ]);
    return {
      description,
      // To an API server, null is the same as absent, and exports have it in places.
      type: schema.format === "date-time" ? ["string", "null"] : type,
      enum: schema.enum,
      oneOf,
      required,
      items: inner(items),
      properties: fields.length > 0 ? Object.fromEntries(fields) : undefined,
      additionalProperties: fields.length > 0 ? false : inner(additionalProperties),
    };
  }
}
