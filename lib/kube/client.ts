import { createInterface } from "node:readline";
import type { KubeObject, ObjectName, Resource } from "@/lib/model/object";
import type { Connection } from "./connection";
import { errorFromStatus, isKubeError, type Status } from "./errors";
import { type Call, Transport } from "./transport";

const FIELD_MANAGER = "berth";

export interface Selection {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

export interface WriteOptions {
  subresource?: string;
  dryRun?: boolean;
  /**
   * True refuses unknown fields, which an API server otherwise drops. False spares it a second
   * parse, whose only result is warnings that nobody reads.
   */
  strict?: boolean;
  manager?: string;
  /** For an apply: false fails with 409 on a field that another manager holds. */
  force?: boolean;
  /** The answer holds nothing but `metadata`. */
  metadataOnly?: boolean;
}

export interface DeleteOptions {
  /** Delete only the object with this UID, or at this version. */
  preconditions?: { uid?: string; resourceVersion?: string };
  gracePeriodSeconds?: number;
  dryRun?: boolean;
}

export interface List<T> {
  items: T[];
  resourceVersion: string;
}

export interface WatchEvent<T> {
  type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  object: T;
}

interface ListPage<T> {
  items: T[] | null;
  metadata: { resourceVersion: string; continue?: string };
}

const ONLY_METADATA = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
const ONLY_METADATA_LIST = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";
const WATCH_SECONDS = 240;

export function apiPath(apiVersion: string): string {
  const path = apiVersion.split("/").map(encodeURIComponent).join("/");
  return apiVersion.includes("/") ? `/apis/${path}` : `/api/${path}`;
}

/** A field selector. Fields without a value are left out. */
export function fieldsEqual(fields: Record<string, string | undefined>): string {
  return Object.entries(fields)
    .flatMap(([field, value]) => (value ? `${field}=${value.replace(/[\\,=]/g, "\\$&")}` : []))
    .join(",");
}

export function pathOf(
  resource: Resource<KubeObject>,
  at: Partial<ObjectName>,
  sub?: string,
): string {
  const scope = resource.namespaced && at.namespace ? ["namespaces", at.namespace] : [];
  const parts = [...scope, resource.plural, at.name, sub].filter((part) => part !== undefined);
  return `${apiPath(resource.apiVersion)}/${parts.map(encodeURIComponent).join("/")}`;
}

function writing(options: WriteOptions, force?: boolean): Pick<Call, "query" | "accept"> {
  const { dryRun, strict, manager = FIELD_MANAGER, metadataOnly } = options;
  const query = {
    fieldManager: manager,
    dryRun: dryRun ? "All" : undefined,
    fieldValidation: strict === undefined ? undefined : strict ? "Strict" : "Ignore",
    force: force?.toString(),
  };
  return { query, accept: metadataOnly ? ONLY_METADATA : undefined };
}

/** The verbs of the Kubernetes API, for one cluster and one user. */
export class KubeClient {
  private readonly transport: Transport;
  readonly server: string;

  constructor(readonly connection: Connection) {
    this.transport = new Transport(connection);
    this.server = connection.server;
  }

  async json<T>(call: Call): Promise<T> {
    return JSON.parse(await this.transport.read(call)) as T;
  }

  text(call: Call): Promise<string> {
    return this.transport.read({ accept: "*/*", ...call });
  }

  /** Undefined only when the server says that there is no such object. */
  async get<T extends KubeObject>(resource: Resource<T>, at: ObjectName): Promise<T | undefined> {
    try {
      return await this.json<T>({ path: pathOf(resource, at) });
    } catch (error) {
      if (isKubeError(error, 404)) return undefined;
      throw error;
    }
  }

  async list<T extends KubeObject>(
    resource: Resource<T>,
    /** `asOf` is a resource version of the last few minutes. */
    options: Selection & { metadataOnly?: boolean; asOf?: string; signal?: AbortSignal } = {},
  ): Promise<List<T>> {
    const { namespace, labelSelector, fieldSelector, signal } = options;
    const { apiVersion, kind } = resource;
    const items: T[] = [];
    let page: ListPage<T> | undefined;
    do {
      const moment = !page &&
        options.asOf && { resourceVersion: options.asOf, resourceVersionMatch: "Exact" };
      page = await this.json<ListPage<T>>({
        path: pathOf(resource, { namespace }),
        query: {
          labelSelector,
          fieldSelector,
          limit: "500",
          continue: page?.metadata.continue,
          ...moment,
        },
        accept: options.metadataOnly ? ONLY_METADATA_LIST : undefined,
        signal,
      });
      // Lists of built-in kinds leave the type off their items.
      for (const item of page.items ?? []) items.push(Object.assign(item, { apiVersion, kind }));
    } while (page.metadata.continue);
    return { items, resourceVersion: page.metadata.resourceVersion };
  }

  /** Resolves once the server has accepted the watch. The events end after a few minutes. */
  async watch<T extends KubeObject>(
    resource: Resource<T>,
    options: Selection & { resourceVersion: string; signal?: AbortSignal },
  ): Promise<AsyncIterable<WatchEvent<T>>> {
    const { namespace, labelSelector, fieldSelector, resourceVersion, signal } = options;
    const body = await this.transport.send({
      path: pathOf(resource, { namespace }),
      query: {
        labelSelector,
        fieldSelector,
        resourceVersion,
        watch: "true",
        allowWatchBookmarks: "true",
        timeoutSeconds: String(WATCH_SECONDS),
      },
      stream: true,
      signal,
    });
    // A connection that died silently would never deliver the server's own end of the watch.
    const overdue = setTimeout(
      () => body.destroy(new Error("the watch fell silent")),
      (WATCH_SECONDS + 15) * 1000,
    ).unref();
    body.once("close", () => clearTimeout(overdue));
    return readEvents<T>(body);
  }

  create<T extends KubeObject>(
    resource: Resource<T>,
    object: T,
    options: WriteOptions = {},
  ): Promise<T> {
    const path = pathOf(resource, { namespace: object.metadata.namespace });
    return this.json({ method: "POST", path, ...writing(options), body: object });
  }

  /** Fails with 409 if the object has changed since `metadata.resourceVersion`. */
  replace<T extends KubeObject>(
    resource: Resource<T>,
    object: T,
    options: WriteOptions = {},
  ): Promise<T> {
    const path = pathOf(resource, object.metadata, options.subresource);
    return this.json({ method: "PUT", path, ...writing(options), body: object });
  }

  /** Server-side apply. By default, it takes fields over from other managers. */
  apply<T extends KubeObject>(
    resource: Resource<T>,
    object: T,
    options: WriteOptions = {},
  ): Promise<T> {
    return this.json({
      method: "PATCH",
      path: pathOf(resource, object.metadata, options.subresource),
      ...writing(options, options.force ?? true),
      contentType: "application/apply-patch+yaml",
      body: object,
    });
  }

  mergePatch<T extends KubeObject>(
    resource: Resource<T>,
    at: ObjectName,
    patch: object,
    options: WriteOptions = {},
  ): Promise<T> {
    return this.json({
      method: "PATCH",
      path: pathOf(resource, at, options.subresource),
      ...writing(options),
      contentType: "application/merge-patch+json",
      body: patch,
    });
  }

  /** An object that is already gone counts as deleted. */
  async delete(
    resource: Resource<KubeObject>,
    at: ObjectName,
    options: DeleteOptions = {},
  ): Promise<void> {
    const dryRun = options.dryRun ? ["All"] : undefined;
    const body = { ...options, dryRun, propagationPolicy: "Background" };
    try {
      await this.json({ method: "DELETE", path: pathOf(resource, at), body });
    } catch (error) {
      if (!isKubeError(error, 404)) throw error;
    }
  }

  /** The name under which the server knows this client's user. */
  async whoAmI(): Promise<string> {
    const review = await this.json<{ status: { userInfo: { username: string } } }>({
      method: "POST",
      path: "/apis/authentication.k8s.io/v1/selfsubjectreviews",
      body: { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" },
    });
    return review.status.userInfo.username;
  }

  close(): Promise<void> {
    return this.transport.close();
  }
}

async function* readEvents<T>(
  body: NodeJS.ReadableStream & { destroy(): void },
): AsyncIterable<WatchEvent<T>> {
  const lines = createInterface({ input: body });
  try {
    for await (const line of lines) {
      const event = JSON.parse(line) as WatchEvent<T> | { type: "ERROR"; object: Status };
      // An expired version arrives as an event, inside HTTP 200.
      if (event.type === "ERROR") throw errorFromStatus(event.object, 500);
      yield event;
    }
  } finally {
    // Ending a body early makes it emit an abort error, which nobody is left to hear.
    body.on("error", () => undefined);
    lines.close();
    body.destroy();
  }
}
