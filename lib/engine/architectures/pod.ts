import { uniqueBy } from "@/lib/model/collections";
import type { Platforms } from "@/lib/model/image";
import { ARCHITECTURE_LABEL, GATE } from "@/lib/model/multiarch";
import { type AnyObject, dig } from "@/lib/model/object";
import { PREFERRED, REQUIRED } from "@/lib/model/pod";
import { fieldsOf, itemsOf } from "@/lib/model/workload";

type Fields = Record<string, unknown>;

export interface UsedImage {
  image: string;
  pulledAlways: boolean;
}

export function imagesIn(podSpec: Fields): UsedImage[] {
  const used = [...itemsOf(podSpec.containers), ...itemsOf(podSpec.initContainers)].flatMap(
    ({ image, imagePullPolicy }) => {
      if (typeof image !== "string" || !image) return [];
      const isLatest = /(:latest|(^|\/)[^:/@]+)$/.test(image);
      return { image, pulledAlways: imagePullPolicy ? imagePullPolicy === "Always" : isLatest };
    },
  );
  return uniqueBy(used, ({ image }) => image);
}

export function pullSecretsOf(podSpec: Fields): string[] {
  const names = itemsOf(podSpec.imagePullSecrets).map(({ name }) => name);
  return names.filter(
    (name): name is string => typeof name === "string" && /^\w[\w.-]*$/.test(name),
  );
}

export function systemOf(podSpec: Fields): string {
  const named = dig(podSpec, "os", "name") ?? dig(podSpec, "nodeSelector", "kubernetes.io/os");
  return typeof named === "string" ? named : "linux";
}

export function architecturesFor(system: string, platforms: Platforms): string[] {
  return platforms.flatMap((platform) => {
    const [os, architecture = ""] = platform.split("/");
    return os === system ? architecture : [];
  });
}

/** Sorted. */
export function commonArchitectures(system: string, images: Platforms[]): string[] {
  const [first = [], ...others] = images.map((platforms) => architecturesFor(system, platforms));
  return first.filter((each) => others.every((other) => other.includes(each))).sort();
}

export function isGated(pod: AnyObject): boolean {
  return itemsOf(dig(pod, "spec", "schedulingGates")).some(({ name }) => name === GATE);
}

export function requiredTerms(podSpec: Fields): Fields[] {
  return itemsOf(dig(podSpec, "affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms"));
}

export function preferredTerms(podSpec: Fields): Fields[] {
  return itemsOf(dig(podSpec, "affinity", "nodeAffinity", PREFERRED));
}

export function namesArchitecture(term: unknown): boolean {
  return itemsOf(dig(term, "matchExpressions")).some(({ key }) => key === ARCHITECTURE_LABEL);
}

/** Its author has said where it runs, so its images are not asked. */
export function choosesArchitecture(podSpec: Fields): boolean {
  const terms = requiredTerms(podSpec);
  return (
    ARCHITECTURE_LABEL in fieldsOf(podSpec.nodeSelector) ||
    (terms.length > 0 && terms.every(namesArchitecture))
  );
}

export function prefersArchitecture(podSpec: Fields): boolean {
  return preferredTerms(podSpec).some(({ preference }) => namesArchitecture(preference));
}
