import clsx from "clsx";
import type { ReactNode } from "react";
import { ParamLink } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { decimal } from "@/lib/client/wording";
import type { FunnelStep } from "@/lib/contract/placement";
import { counted } from "@/lib/model/wording";

const ROW = "flex h-9 items-center gap-1.5 px-3 sm:gap-3";

/** From the whole fleet to the chosen clusters. `chosen` is the step that filters the verdicts. */
export function Funnel({ steps, chosen }: { steps: FunnelStep[]; chosen?: number }): ReactNode {
  const fleet = steps[0]?.remaining ?? 0;
  const left = steps.at(-1)?.remaining ?? 0;
  return (
    <Section title="Funnel" hint="Choose a step for the clusters that it drops.">
      <ol className="divide-y frame">
        {steps.map((step, index) => (
          <li key={step.step}>
            <Choice step={step.dropped > 0 ? index : undefined} chosen={chosen}>
              <Step step={step} fleet={fleet} />
            </Choice>
          </li>
        ))}
        <li className="bg-subtle font-strong">
          <Choice step={left > 0 ? steps.length : undefined} chosen={chosen}>
            {`${decimal(left)} of ${counted(fleet, "cluster")} chosen`}
          </Choice>
        </li>
      </ol>
    </Section>
  );
}

/** A link only where there are clusters to show. Choosing it again shows them all. */
function Choice(props: { step?: number; chosen?: number; children: ReactNode }): ReactNode {
  const { step, chosen, children } = props;
  if (step === undefined) return <div className={ROW}>{children}</div>;
  const isChosen = step === chosen;
  return (
    <ParamLink
      params={{ step: isChosen ? "" : step, q: "", page: "" }}
      aria-current={isChosen}
      className={clsx(ROW, "-outline-offset-2", isChosen ? "bg-accent-soft" : "hover:bg-hover")}
    >
      {children}
    </ParamLink>
  );
}

function Step({ step, fleet }: { step: FunnelStep; fleet: number }): ReactNode {
  const { remaining, dropped } = step;
  const width = (count: number): { width: string } => ({ width: `${(count / fleet) * 100}%` });
  return (
    <>
      <span title={step.step} className="w-42 shrink-0 truncate">
        {step.step}
      </span>{" "}
      <span className="w-[5ch] text-right font-strong tabular-nums">{decimal(remaining)}</span>{" "}
      <span aria-hidden className="flex h-3 min-w-0 flex-1 gap-0.5 *:min-w-0.5 *:rounded-xs">
        {remaining > 0 && <span style={width(remaining)} className="bg-muted/70" />}
        {dropped > 0 && (
          <span style={width(dropped)} className="border border-dashed border-muted" />
        )}
      </span>
      <span className="w-[4ch] shrink-0 text-right whitespace-nowrap text-accent tabular-nums sm:w-24">
        {dropped > 0 && (
          <>
            <span aria-hidden className="sm:hidden">
              −
            </span>
            {decimal(dropped)} <span className="max-sm:sr-only">dropped</span>
          </>
        )}
      </span>
    </>
  );
}
