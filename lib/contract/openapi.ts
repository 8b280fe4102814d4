import { z } from "zod";
import { isRecord } from "@/lib/model/object";
import type { Endpoint } from "./endpoint";
import { apiError, STATUS_OF } from "./errors";
import { EVENTS_PATH, TOPICS } from "./session";

export interface Operation {
  name: string;
  tag: string;
  about?: string;
  endpoint: Endpoint;
}

type Schema = z.core.JSONSchema.JSONSchema;

export function isEndpoint(value: unknown): value is Endpoint {
  return isRecord(value) && "method" in value && "path" in value && "input" in value;
}

function schemaOf(type: z.ZodType, io: "input" | "output"): Schema {
  const { $schema, ...schema } = z.toJSONSchema(type, {
    io,
    cycles: "throw",
    // A later release may answer with more fields.
    override: ({ jsonSchema }) => {
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
    },
  });
  return schema;
}

const json = (schema: object): object => ({ "application/json": { schema } });
const FAILURE = { $ref: "#/components/responses/Failure" };

function describe({ name, tag, about, endpoint }: Operation): object {
  const { properties = {}, required = [] } = schemaOf(endpoint.input, "input");
  const inPath = (field: string): boolean => endpoint.path.split("/").includes(`:${field}`);
  const isPost = endpoint.method === "POST";
  const fields = Object.entries(properties);
  const body = {
    type: "object",
    properties: Object.fromEntries(fields.filter(([field]) => !inPath(field))),
    required: required.filter((field) => !inPath(field)),
  };
  return {
    operationId: name,
    tags: [tag],
    description: about,
    "x-berth-rule": endpoint.rule,
    parameters: fields
      .filter(([field]) => inPath(field) || !isPost)
      .map(([field, schema]) => ({
        name: field,
        in: inPath(field) ? "path" : "query",
        required: inPath(field) || required.includes(field),
        schema,
      })),
    requestBody: isPost ? { required: true, content: json(body) } : undefined,
    responses: {
      200: { description: "Done.", content: json(schemaOf(endpoint.output, "output")) },
      default: FAILURE,
    },
  };
}

const EVENTS = {
  operationId: "watchEvents",
  tags: ["session"],
  description: `Each message is {"topics": […]}, and names what to read again: ${TOPICS.join(", ")}.`,
  responses: {
    200: {
      description: "Server-sent events.",
      content: { "text/event-stream": { schema: { type: "string" } } },
    },
    default: FAILURE,
  },
};

export function openApiOf(operations: Operation[], version: string): object {
  const paths: Record<string, Record<string, object>> = { [EVENTS_PATH]: { get: EVENTS } };
  for (const operation of operations) {
    const { path, method } = operation.endpoint;
    (paths[path.replace(/:(\w+)/g, "{$1}")] ??= {})[method.toLowerCase()] = describe(operation);
  }
  const codes = Object.entries(STATUS_OF).map(([code, status]) => `${code} (${status})`);
  return {
    openapi: "3.1.0",
    info: { title: "Berth", version },
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
      responses: {
        Failure: {
          description: `The code is one of ${codes.join(", ")}.`,
          content: json(schemaOf(apiError, "output")),
        },
      },
    },
  };
}
