import type { z } from "zod";
import { type KubeObject, type Resource, splitApiVersion } from "../object";

export interface PrinterColumn {
  name: string;
  type: "string" | "integer" | "boolean" | "date";
  jsonPath: string;
  /** Shown only by `kubectl get -o wide`. */
  wide?: boolean;
}

export interface KindFacts {
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
  description: string;
  shortNames?: string[];
  /** Also served, with the same schema. */
  olderVersions?: string[];
  /** The name of a singleton. */
  onlyName?: string;
  /** For a name that must also serve as a label. */
  longestName?: number;
  /** Age follows these by itself. */
  columns?: PrinterColumn[];
  /** Users write the kind; otherwise Berth generates it. */
  userWritten?: boolean;
}

/** A kind that Berth serves. Its type, CRD, validation and editor help all come from `body`. */
export interface Kind<T extends KubeObject = KubeObject> extends Resource<T>, KindFacts {
  /** Every top-level field but `apiVersion`, `kind` and `metadata`. A `status` is a subresource. */
  body: z.ZodObject;
}

export function defineKind<Body extends z.ZodObject>(
  facts: KindFacts,
  body: Body,
): Kind<KubeObject & z.output<Body>> {
  return { ...facts, body };
}

export type ObjectOf<K> = K extends Kind<infer T> ? T : never;

export const APPS = "apps.clusternet.io/v1alpha1";
export const CLUSTERS = "clusters.clusternet.io/v1beta1";
export const WORK = "work.open-cluster-management.io/v1";
export const VALET = "assignments.kube-valet.io/v1alpha1";
export const MULTIARCH = "multiarch.openshift.io/v1beta1";
export const BERTH = "berth.dev/v1alpha1";

export function column(
  name: string,
  jsonPath: string,
  type: PrinterColumn["type"] = "string",
): PrinterColumn {
  return { name, type, jsonPath };
}

export function wide(column: PrinterColumn): PrinterColumn {
  return { ...column, wide: true };
}

const HUB_GROUPS = [APPS, CLUSTERS, WORK, BERTH].map((each) => splitApiVersion(each).group);

/** Objects of these groups live on the hub. Any other object is a feed. */
export function isHubGroup(apiVersion: string): boolean {
  return HUB_GROUPS.includes(splitApiVersion(apiVersion).group);
}
