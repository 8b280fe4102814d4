import type { Architecture } from "../members";
import { ownArchitectures } from "../repositories/own-images";

/** An image of the sandbox's registry goes by its manifest, and any other by its name. */
export function runsOn(image: string, architecture: string): boolean {
  const supported = ownArchitectures(image) ?? [soleArchitecture(image) ?? architecture];
  return supported.includes(architecture);
}

/**
 * The one architecture that an image runs on, or undefined if it runs on all. No registry is
 * asked: the name decides, by the conventions that single-architecture images follow.
 */
export function soleArchitecture(image: string): Architecture | undefined {
  const [repository, tag] = splitImage(image);
  const words = [...repository.split("/").slice(0, -1), lastWord(repository), lastWord(tag)];
  if (words.includes("amd64")) return "amd64";
  if (words.includes("arm64") || words.includes("arm64v8")) return "arm64";
  return undefined;
}

/** A tag such as `crash` or `1.2-crash` stands for a broken release. */
export function isBroken(image: string): boolean {
  return lastWord(splitImage(image)[1]) === "crash";
}

function splitImage(image: string): [repository: string, tag: string] {
  const [, repository = "", tag = ""] = /^([^@]*?)(?::([^:/@]*))?(?:@.*)?$/.exec(image) ?? [];
  return [repository, tag];
}

function lastWord(text: string): string {
  return text.split(/[-/]/).at(-1) ?? "";
}
