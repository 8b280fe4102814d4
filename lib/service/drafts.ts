import type { InputOf, OutputOf } from "@/lib/contract/endpoint";
import type * as contract from "@/lib/contract/provenance";
import { usersOf } from "@/lib/engine/intent/affected";
import {
  draftOverrides,
  ExampleError,
  finalOf,
  type Specimen,
} from "@/lib/engine/overrides/by-example";
import { applyMergePatch } from "@/lib/engine/overrides/merge-patch";
import { mergePatchBetween } from "@/lib/engine/overrides/smallest-patch";
import { clusterOf } from "@/lib/engine/placement/cluster";
import { recipeOf } from "@/lib/engine/provenance/delivered";
import { isKubeObject, isSecret } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { overrideNameOf } from "@/lib/model/names";
import { type AnyObject, keyOf, namedBy, parseKey } from "@/lib/model/object";
import { InputError } from "@/lib/model/source";
import { isYamlError, parseValue } from "@/lib/model/yaml-read";
import { toYaml } from "@/lib/model/yaml-write";
import type { Context } from "./context";
import { refusal } from "./failures";
import { currentState } from "./hub-view";
import { clusterAt } from "./lookups";
import { deliveriesOfFeed, lostSources, type Placed, placedOn } from "./provenance";
import { maskedFeed } from "./shown";

export function draftOverride(
  { fleet }: Context,
  input: InputOf<typeof contract.draftOverride>,
): OutputOf<typeof contract.draftOverride> {
  const state = currentState(fleet);
  const all = deliveriesOfFeed(state, [keyOf(input)], input.feed);
  const shown = placedOn(all, input.cluster, input.feed);
  const others =
    input.others === "all"
      ? all
      : input.others.map((cluster) => placedOn(all, cluster, input.feed));
  const first = specimenOf(state, shown);
  const rest = [...new Set(others)]
    .filter((placed) => placed !== shown)
    .map((placed) => specimenOf(state, placed));

  const everywhere = deliveriesOfFeed(
    state,
    usersOf(state, [shown.delivered.feed]).map(({ metadata }) => keyOf(metadata)),
    input.feed,
  );
  const isEverywhere = new Set(everywhere.map(({ part }) => part.cluster)).size === rest.length + 1;
  const edited = withSecretData(state, readObject(input.yaml), shown, first);
  try {
    const drafts = draftOverrides(state, {
      group: [first, ...rest],
      edited,
      isEverywhere,
      policy: input.policy,
    });
    return { yaml: drafts.map(toYaml).join("---\n"), overrides: drafts.map(overrideNameOf) };
  } catch (error) {
    throw error instanceof ExampleError ? refusal("BadRequest", error.message) : error;
  }
}

function specimenOf(state: HubState, placed: Placed): Specimen {
  const recipe = recipeOf(state, placed.part, placed.delivered);
  if (!recipe) throw lostSources(placed);
  return {
    cluster: clusterOf(clusterAt(state, parseKey(placed.part.cluster))),
    recipe,
  };
}

function readObject(yaml: string): AnyObject {
  try {
    const value = parseValue(yaml);
    if (isKubeObject(value)) return value;
  } catch (error) {
    throw isYamlError(error)
      ? new InputError([{ file: "example", ...error.at, message: error.reason }])
      : error;
  }
  throw refusal(
    "BadRequest",
    "The example must be one object, with its apiVersion, kind and name.",
  );
}

/** An override is no place for secret data, so of a Secret only the rest can be drafted. */
function withSecretData(
  state: HubState,
  edited: AnyObject,
  { part, delivered }: Placed,
  { recipe }: Specimen,
): AnyObject {
  if (!isSecret(delivered.feed)) return edited;
  const masked = maskedFeed(state, namedBy(part.cluster).namespace, delivered.object);
  const edit = mergePatchBetween(JSON.parse(JSON.stringify(masked)), edited);
  const { apiVersion, kind, metadata, type, immutable, ...values } = edit as AnyObject;
  if (Object.keys(values).length > 0) {
    throw refusal(
      "BadRequest",
      "A Secret's values would be readable in an override. Edit the feed, or give these clusters a Secret of their own.",
    );
  }
  // Only the edit counts: what was hidden from its author has not been removed by them.
  return applyMergePatch(finalOf(state, recipe), edit) as AnyObject;
}
