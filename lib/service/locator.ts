import type { Problem as ProblemView } from "@/lib/contract/common";
import type { Forecast } from "@/lib/engine/intent/forecast";
import { type HubWrite, isOverrideTable } from "@/lib/engine/intent/writes";
import { checkEntries } from "@/lib/engine/overrides/apply";
import type { Plan } from "@/lib/engine/plan";
import type { Problem } from "@/lib/engine/problem";
import { groupBy, uniqueBy } from "@/lib/model/collections";
import { describe, feedKey, feedOf } from "@/lib/model/feed";
import { APPS } from "@/lib/model/kinds/define";
import { overrideKey } from "@/lib/model/names";
import type { OverrideName, OverrideRevision, OverrideSpec } from "@/lib/model/resources";
import type { InputIssue, InputObject, Path, Position } from "@/lib/model/source";
import { problemView } from "./problem-views";

const MOST_BLOCKERS = 50;

function patchPath(entry: number | undefined): Path {
  return entry === undefined ? ["spec", "overrides"] : ["spec", "overrides", entry, "value"];
}

/** Traces a plan's problems to the lines of the submitted files that cause them. */
export class Locator {
  private readonly inputs: Map<string, InputObject | undefined>;

  /** `waiting` are the revisions that the writes leave waiting. */
  constructor(
    private readonly writes: HubWrite[],
    private readonly waiting: OverrideRevision[] = [],
  ) {
    this.inputs = new Map(writes.map(({ subject, input }) => [feedKey(subject), input]));
  }

  view(problem: Problem, plan: Plan): ProblemView {
    return { ...problemView(problem), source: this.locate(problem, plan) };
  }

  /** The first of these overrides that is in the files. */
  locateAny(overrides: OverrideName[]): Position | undefined {
    return overrides
      .map((override) => this.inputOf(override))
      .find(Boolean)
      ?.locate(patchPath(undefined));
  }

  /** The submitted patches that cannot apply. A stored one that breaks is a problem, but stops nothing. */
  blockers(forecasts: Forecast[]): InputIssue[] {
    const failures = forecasts
      .flatMap(({ subscriptions }) => subscriptions.flatMap(({ plan }) => plan.problems))
      .filter(({ code }) => code === "OverrideFailed");
    const unappliable = [...groupBy(failures, ({ message }) => message).values()].flatMap(
      (same) => {
        const [first, ...others] = uniqueBy(same, ({ cluster }) => cluster ?? "");
        const position = first && this.locateOverride(first);
        const where = `${first?.cluster}${others.length > 0 ? ` and ${others.length} more` : ""}`;
        return position ? [{ ...position, message: `On ${where}: ${first.message}` }] : [];
      },
    );
    return uniqueBy(
      [...this.malformed(), ...unappliable],
      ({ file, line }) => `${line} ${file}`,
    ).slice(0, MOST_BLOCKERS);
  }

  private malformed(): InputIssue[] {
    return this.writes.flatMap(({ table, subject, after, input }) => {
      if (!input || !isOverrideTable(table)) return [];
      return checkEntries(
        (after?.spec as OverrideSpec).overrides ?? [],
        (after?.spec as OverrideSpec).feed,
      ).map(({ entry, message }) => ({
        ...input.locate(patchPath(entry)),
        message: `${describe(subject)}, ${message}.`,
      }));
    });
  }

  private inputOf(override: OverrideName): InputObject | undefined {
    return this.inputs.get(feedKey({ apiVersion: APPS, ...override }));
  }

  private locateOverride({ override }: Problem): Position | undefined {
    if (!override) return undefined;
    // While the submitted text waits, an earlier revision runs. Its failure must not block its repair.
    const isEarlier = this.waiting.some(
      ({ spec }) =>
        overrideKey(spec.override) === overrideKey(override) && spec.sequence > override.sequence,
    );
    return isEarlier ? undefined : this.inputOf(override)?.locate(patchPath(override.entry));
  }

  private locate(problem: Problem, { subscription }: Plan): Position | undefined {
    if (problem.override) return this.locateOverride(problem);
    const written = this.inputs.get(feedKey(feedOf(subscription)));
    if (!problem.feed)
      return written?.locate(
        problem.code === "NoFeasibleCluster" ? ["spec", "subscribers"] : ["spec"],
      );
    const index = subscription.spec.feeds.findIndex((feed) => feedKey(feed) === problem.feed);
    return this.inputs.get(problem.feed)?.locate() ?? written?.locate(["spec", "feeds", index]);
  }
}
