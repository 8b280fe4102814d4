import pLimit from "p-limit";
import type { HubWrite } from "@/lib/engine/intent/writes";
import type { KubeClient } from "@/lib/kube/client";
import { Discovery } from "@/lib/kube/discovery";
import { isKubeError, type KubeError } from "@/lib/kube/errors";
import { describe, feedOf, isSecret } from "@/lib/model/feed";
import { ANNOTATION } from "@/lib/model/labels";
import { type AnyObject, dig, isRecord } from "@/lib/model/object";
import { InputError, type InputIssue, type InputObject, type Path } from "@/lib/model/source";
import { fieldsOf, itemsOf } from "@/lib/model/workload";

const MOST_ISSUES = 50;

/**
 * Has the hub's API server check changed feeds in a dry run, as a member's would. A kind that the
 * hub does not serve, or that the user may not create there, is left for the members to judge.
 */
export async function checkFeeds(hub: KubeClient, writes: HubWrite[]): Promise<void> {
  const discovery = new Discovery(hub);
  const inputs = writes
    .flatMap(
      ({ table, action, input }) =>
        (table === "manifests" && action !== "Unchanged" && input) || [],
    )
    // Secrets have been checked already, by code that never quotes a value.
    .filter(
      ({ object }) =>
        !isSecret(object) && object.metadata.annotations?.[ANNOTATION.skipValidating] !== "true",
    );
  const issues = await pLimit(16).map(inputs, async (input) => {
    try {
      const resource = await discovery.find(input.object);
      if (resource)
        await hub.create(resource, forDryRun(input.object, resource.namespaced), {
          dryRun: true,
          strict: true,
        });
      return [];
    } catch (error) {
      if (!isKubeError(error) || error.status === 0) throw error;
      return isAboutContent(error) ? issuesOf(input, error) : [];
    }
  });
  if (issues.flat().length > 0) throw new InputError(issues.flat().slice(0, MOST_ISSUES));
}

/** The hub has neither the members' namespaces nor their free node ports. */
function forDryRun(object: AnyObject, namespaced: boolean): AnyObject {
  const metadata = { ...object.metadata, namespace: namespaced ? "default" : undefined };
  const ports = dig(object, "spec", "ports");
  const takesNodePorts =
    object.kind === "Service" && dig(object, "spec", "type") !== undefined && Array.isArray(ports);
  if (!takesNodePorts) return { ...object, metadata };
  return {
    ...object,
    metadata,
    spec: { ...fieldsOf(object.spec), ports: itemsOf(ports).map(({ nodePort, ...port }) => port) },
  };
}

/** The hub's own admission rules are not the members'. */
function isAboutContent({ status, message }: KubeError): boolean {
  return (
    (status === 400 || status === 422) &&
    !/ValidatingAdmissionPolicy|admission webhook/.test(message)
  );
}

/** An API server's refusal of a submitted object, at the lines that it is about. */
export function issuesOf(input: InputObject, { message, causes }: KubeError): InputIssue[] {
  const issue = (field: string, text: string): InputIssue => ({
    ...input.locate(pathTo(input.object, field)),
    message: `${describe(feedOf(input.object))}: ${text}`,
  });
  const unknown = [...message.matchAll(/unknown field "([^"]*)"/g)];
  if (unknown.length > 0)
    return unknown.map(([, field = ""]) => issue(field, `unknown field ${field}.`));
  if (causes.length > 0)
    return causes.map(({ field = "", message: cause }) =>
      issue(field, field ? `${field}: ${cause}` : `${cause}`),
    );

  const [, given, field, type] =
    /cannot unmarshal (.+) into Go struct field \w*\.(\S+) of type (\S+)/.exec(message) ?? [];
  return [
    field
      ? issue(field, `${field} must be of the type ${type}, but is a ${given}.`)
      : issue("", message),
  ];
}

/** Follows a field such as `spec.ports[0].name`. Where a list's index is left out, the first item that has the field is taken. */
function pathTo(object: unknown, field: string): Path {
  const steps = [...field.matchAll(/\[([^\]]*)\]|[^.[]+/g)].map(
    ([step, bracketed]) => bracketed ?? step,
  );
  const path: (string | number)[] = [];
  let at = object;
  for (const step of steps) {
    if (Array.isArray(at)) {
      const isIndex = /^\d+$/.test(step);
      const index = isIndex ? Number(step) : at.findIndex((item) => isRecord(item) && step in item);
      path.push(index);
      at = at[index];
      if (isIndex) continue;
    }
    path.push(step);
    at = dig(at, step);
  }
  return path;
}
