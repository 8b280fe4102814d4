import { expect, vi } from "vitest";
import { type AnyObject, dig, type KubeObject } from "@/lib/model/object";
import { type ManifestWork, manifestWorks } from "@/lib/model/resources";
import { live, resourceOf, write } from "./app";
import { clientOf, type Member, nameOf } from "./clusters";
import { fleet, uniqueName } from "./fleet";

export { config, identifier, strategy } from "./work-documents";

type Spec = Partial<Record<keyof ManifestWork["spec"], unknown>>;

/** A ManifestWork, as its user handles it with kubectl. */
export class Work {
  readonly at;
  private spec: Spec = {};

  constructor(readonly member: Member = 1) {
    this.at = { namespace: nameOf(member), name: uniqueName("work") };
  }

  async deliver(manifests: object[], spec: Spec = {}) {
    await this.edit({ ...spec, workload: { manifests } });
    return this;
  }

  async edit(spec: Spec) {
    this.spec = { ...this.spec, ...spec };
    await write(manifestWorks, { metadata: this.at, spec: this.spec });
  }

  get() {
    return fleet.hub.get(manifestWorks, this.at);
  }

  /** Waits for a status about the current spec. Conditions read `Applied: "True AppliedManifestComplete"`. */
  until(fields: object) {
    return vi.waitFor(async () => {
      const { metadata, status } = (await this.get())!;
      expect(status?.conditions?.[0].observedGeneration).toBe(metadata.generation);
      const manifests = status!.resourceStatus!.manifests!.map((each) => ({
        ...each,
        ...inWords(each.conditions),
      }));
      const summary = { ...inWords(status!.conditions!), manifests };
      expect(summary).toMatchObject(fields);
      return summary;
    });
  }

  settled() {
    return this.until({
      Applied: "True AppliedManifestWorkComplete",
      Progressing: "False Completed",
      Degraded: "False AsExpected",
    });
  }

  delete() {
    return fleet.hub.delete(manifestWorks, this.at);
  }

  async remove() {
    await this.delete();
    await vi.waitFor(async () => expect(await this.get()).toBeUndefined());
  }
}

function inWords(conditions: { type: string; status: string; reason: string }[]) {
  return Object.fromEntries(conditions.map((each) => [each.type, `${each.status} ${each.reason}`]));
}

/** Edits an object on a member, as some other tool would. */
export function meddle(
  object: KubeObject,
  patch: object,
  manager = "kubectl-edit",
  member: Member = 1,
) {
  return clientOf(member).mergePatch(resourceOf(object), object.metadata, patch, { manager });
}

export function plant(object: AnyObject, member: Member = 1) {
  return clientOf(member).create(resourceOf(object), object, { manager: "installer" });
}

/** One field of an object on member-1. */
export async function field(object: KubeObject, ...path: string[]) {
  return dig(await live(1, object), ...path);
}
