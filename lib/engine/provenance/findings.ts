import { groupBy, uniqueBy } from "@/lib/model/collections";
import { sameJson } from "@/lib/model/digest";
import { describe, isSecret } from "@/lib/model/feed";
import type { HubState } from "@/lib/model/hub-state";
import { formatPointer } from "@/lib/model/json-pointer";
import { overrideKey } from "@/lib/model/names";
import type { OverrideName, OverrideRevision } from "@/lib/model/resources";
import { listNames } from "@/lib/model/wording";
import type { Plan } from "../plan";
import type { ProblemCode } from "../problem";
import { revisionsIn } from "./delivered";
import { renderRecipe } from "./recipe";
import { replay } from "./replay";
import { entriesOf, type Source, type Trace, valueOf, walk } from "./trace";

/** Something about overrides that applies cleanly, and is probably not what was meant. */
export interface Finding {
  code: ProblemCode;
  message: string;
  /** Each override that has a part in it. */
  overrides: OverrideName[];
}

/** Those who wrote one field, the winner first. */
interface Contest {
  path: string;
  sources: Source[];
}

/** One feed, with one list of overrides. */
interface Rendering {
  title: string;
  revisions: OverrideRevision[];
  /** Replays the overrides, once. */
  contests: () => Contest[];
  /** Whether the object would be the same without a revision. */
  canSpare: (revision: OverrideRevision) => boolean;
}

/** `state` is the hub that the plans have settled on. `about`: only these overrides are of interest. */
export function findingsIn(state: HubState, plans: Plan[], about: OverrideName[]): Finding[] {
  const wanted = new Set(about.map(overrideKey));
  const isWanted = (override: OverrideName): boolean => wanted.has(overrideKey(override));
  const renderings = wanted.size > 0 ? plans.flatMap((plan) => renderingsOf(state, plan)) : [];
  const own = renderings.filter(({ revisions }) => revisions.map(nameOf).some(isWanted));
  const neighbours = new Set(own.flatMap(({ revisions }) => revisions));
  const findings = [
    ...shadowed(renderings, neighbours),
    ...own.flatMap(ties),
    ...own.flatMap(overruledCounts),
  ];
  return uniqueBy(findings, ({ message }) => message).filter(({ overrides }) =>
    overrides.some(isWanted),
  );
}

function renderingsOf(state: HubState, { found, targets }: Plan): Rendering[] {
  return found.flatMap(({ feed, key, object }, index) => {
    const overridden = targets.flatMap(({ objects, replicas }) => {
      const sources = objects?.[index]?.sources;
      return sources?.overrides ? [{ sources, replicas: replicas.get(key) }] : [];
    });
    return uniqueBy(overridden, ({ sources }) => `${sources.overrides}`).map(
      ({ sources, replicas }) => {
        const revisions = revisionsIn(state, sources) ?? [];
        const recipe = { feed: object, revisions, replicas };
        let replayed: Trace | undefined;
        const trace = (): Trace => (replayed ??= replay(state, recipe));
        let contests: Contest[] | undefined;
        return {
          title: describe(feed),
          revisions,
          contests: () => (contests ??= contestsIn(trace(), isSecret(feed))),
          canSpare: (revision) => {
            const others = revisions.filter((each) => each !== revision);
            return sameJson(
              renderRecipe(state, { ...recipe, revisions: others }),
              valueOf(trace()),
            );
          },
        };
      },
    );
  });
}

/** The keys inside a Secret's value are secret too, so paths end at the value. */
function contestsIn(trace: Trace, isHidden: boolean): Contest[] {
  const pointer = (path: string[]): string =>
    formatPointer(isHidden && path[0] !== "metadata" ? path.slice(0, 2) : path);
  return [...walk(trace)].flatMap(([path, part]) => {
    const isLeaf = entriesOf(part.inner ?? part).length === 0;
    const removals = [...part.removed, ...(part.inner?.removed ?? [])].map((removal) => ({
      ...removal,
      path: [...path, removal.key],
    }));
    return [...(isLeaf || part.replaced.length > 0 ? [{ ...part, path }] : []), ...removals].map(
      (each) => ({
        path: pointer(each.path),
        sources: [each.source, ...each.replaced.map(({ source }) => source)],
      }),
    );
  });
}

function revisionsAmong(sources: Source[]): OverrideRevision[] {
  return [
    ...new Set(sources.flatMap((source) => (source.type === "Override" ? source.revision : []))),
  ];
}

const nameOf = ({ spec }: OverrideRevision): OverrideName => spec.override;
const titleOf = (revision: OverrideRevision): string => describe(nameOf(revision));

/** Those of the `suspects` that leave no mark on any cluster that they reach. */
function shadowed(renderings: Rendering[], suspects: Set<OverrideRevision>): Finding[] {
  const uses = renderings.flatMap((rendering) =>
    rendering.revisions
      .filter((each) => suspects.has(each))
      .map((revision) => ({ revision, rendering })),
  );
  return [...groupBy(uses, ({ revision }) => revision.metadata.name).values()].flatMap(
    (all): Finding[] => {
      const [
        {
          revision,
          rendering: { title },
        },
      ] = all;
      const isWon = ({ sources }: Contest): boolean =>
        revisionsAmong(sources.slice(0, 1)).includes(revision);
      if (all.some(({ rendering }) => rendering.contests().some(isWon))) return [];
      // A later override may build on it: fill the map that it adds, or move the value that it sets.
      if (!all.every(({ rendering }) => rendering.canSpare(revision))) return [];
      const lost = all
        .flatMap(({ rendering }) => rendering.contests())
        .filter(({ sources }) => revisionsAmong(sources).includes(revision));
      if (lost.length > 0 && lost.every(({ sources }) => sources[0]?.type === "Placement"))
        return [];

      // What it wrote may also have gone with a parent that a later override removed or replaced.
      const later = all.flatMap(({ rendering: { revisions } }) =>
        revisions.slice(revisions.indexOf(revision) + 1),
      );
      const winners = [
        ...new Set(
          lost.length > 0
            ? revisionsAmong(lost.flatMap(({ sources }) => sources.slice(0, 1)))
            : later,
        ),
      ];
      const why =
        winners.length > 0
          ? `nothing that it sets in ${title} is left after ${listNames(winners.map(titleOf))}`
          : `its patches set nothing in ${title}`;
      return [
        {
          code: winners.length > 0 ? "Shadowed" : "NoEffect",
          message: `${titleOf(revision)} changes nothing: ${why}.`,
          overrides: [revision, ...winners].map(nameOf),
        },
      ];
    },
  );
}

/** Two overrides of one kind and priority that set the same field: only their names decide. */
function ties({ title, contests }: Rendering): Finding[] {
  const pairs = contests().flatMap(({ path, sources }) => {
    const [winner, loser] = sources[0]?.type === "Override" ? revisionsAmong(sources) : [];
    if (!winner || !loser) return [];
    const isTie =
      loser.spec.override.kind === winner.spec.override.kind &&
      loser.spec.content.priority === winner.spec.content.priority;
    return isTie ? [{ winner, loser, path }] : [];
  });
  return [
    ...groupBy(
      pairs,
      ({ winner, loser }) => `${winner.metadata.name} ${loser.metadata.name}`,
    ).values(),
  ].map((same) => {
    const [{ winner, loser }] = same;
    const paths = listNames([...new Set(same.map(({ path }) => path))]);
    return {
      code: "PriorityTie",
      message: `${titleOf(loser)} and ${titleOf(winner)} both have priority ${winner.spec.content.priority} and set ${paths} in ${title}. ${nameOf(winner).name} wins, only by its name.`,
      overrides: [winner, loser].map(nameOf),
    };
  });
}

function overruledCounts({ title, contests }: Rendering): Finding[] {
  const counts = contests().filter(({ sources }) => sources[0]?.type === "Placement");
  return revisionsAmong(counts.flatMap(({ sources }) => sources)).map((revision) => ({
    code: "ReplicasOverruled",
    message: `${titleOf(revision)} sets the replicas of ${title}, which are divided. The divided count wins; change the feed or the weights instead.`,
    overrides: [nameOf(revision)],
  }));
}
