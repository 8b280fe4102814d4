import type { ReactNode } from "react";
import { Few } from "@/components/objects/links";
import { Status } from "@/components/status/status";
import { TextLink } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Rows } from "@/components/ui/rows";
import { CODE, YamlLine } from "@/components/ui/yaml";
import { groupUrl } from "@/lib/client/node-groups";
import { rulesUrl } from "@/lib/client/pod-rules";
import type { Named } from "@/lib/contract/common";
import type { PodOutlook } from "@/lib/contract/pod-rules";
import { sum } from "@/lib/model/collections";
import { counted } from "@/lib/model/wording";
import { Tags } from "./rule-panel";

export function Steps({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return <ol aria-label={label}>{children}</ol>;
}

/** One station on a pod's way, on a line that runs to the next. */
export function Step({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <li
      aria-label={title}
      className="relative ml-1 grid gap-x-4 gap-y-1 border-l pb-5 pl-4 last:border-transparent last:pb-0 md:grid-cols-[6.5rem_1fr]"
    >
      <span
        aria-hidden
        className="absolute top-1.5 -left-[4.5px] size-2 rounded-full bg-accent-solid"
      />
      <span className="font-strong">{title}</span>
      <div className="min-w-0 space-y-2 wrap-anywhere">{children}</div>
    </li>
  );
}

export function Quiet({ children }: { children: ReactNode }): ReactNode {
  return <p className="text-muted">{children}</p>;
}

interface OutlookProps {
  cluster: Named;
  of: PodOutlook;
  /** Where the pod is bound. */
  node?: string;
}

/** The steps that a cluster takes with a pod. */
export function OutlookSteps({ cluster, of, node }: OutlookProps): ReactNode {
  const { allowed, images, message } = of.architecture;
  return (
    <>
      <Step title="Rules">
        <Rulings {...{ cluster, of }} />
      </Step>
      <Step title="Architecture">
        <p>
          {allowed?.length ? <span className="font-strong">{allowed.join(", ")}. </span> : null}
          <span className="text-muted">{message}</span>
        </p>
        <p className="flex flex-wrap gap-1">
          <Tags of={images} />
        </p>
      </Step>
      <Step title="Node">
        {node ? <p className="font-strong">{node}</p> : <Verdicts of={of} />}
        {of.groups.map(({ group, assignment, wanted, assigned }) => (
          <p key={`${group} ${assignment}`}>
            {node ? "In" : "It selects"} the assignment{" "}
            <span className="font-strong">{assignment}</span> of{" "}
            {wanted === undefined ? (
              `${group}, which this cluster has not reported.`
            ) : (
              <>
                <TextLink href={groupUrl(cluster, group)}>{group}</TextLink>, which has{" "}
                {counted(assigned, "node")}
                {assigned !== wanted && ` and wants ${wanted}`}.
              </>
            )}
          </p>
        ))}
      </Step>
    </>
  );
}

function Rulings({ cluster, of: { rulings, notes } }: OutlookProps): ReactNode {
  const link = (rule: string): ReactNode => (
    <TextLink href={rulesUrl(cluster, rule)}>{rule}</TextLink>
  );
  if (rulings.length + notes.length === 0) return <Quiet>No rule changes it.</Quiet>;
  return (
    <>
      {notes.map((note) => (
        <Notice key={note} tone="info" title={note} />
      ))}
      {rulings.map(({ field, rule, beat, replaced, yaml }) => (
        <div key={field} role="group" aria-label={field} className="frame">
          <p className="border-b px-3 py-1.5">
            <span className="font-strong">{field}</span> is set by {link(rule)}
            {beat.length > 0 && (
              <>
                , which beats{" "}
                <Few of={{ items: beat, total: beat.length }} limit={5}>
                  {link}
                </Few>
              </>
            )}
            .{replaced && <span className="text-muted"> It replaces the pod&apos;s own.</span>}
            {field === "tolerations" && (
              <span className="text-muted"> Those that Kubernetes adds stay.</span>
            )}
          </p>
          <div className={`bg-subtle px-3 py-2 whitespace-pre-wrap ${CODE}`}>
            {yaml
              .trimEnd()
              .split("\n")
              .map((line, index) => (
                <div key={index}>
                  <YamlLine text={line} />
                </div>
              ))}
          </div>
        </div>
      ))}
    </>
  );
}

function Verdicts({ of: { nodes, omittedNodes } }: { of: PodOutlook }): ReactNode {
  if (!nodes) return <Quiet>The cluster has not reported its nodes.</Quiet>;
  const count = (some: typeof nodes): number => sum(some.map(({ names }) => names.total));
  const fitting = count(nodes.filter(({ fits }) => fits));
  return (
    <>
      <p>
        <Status state={fitting > 0 ? "Ready" : "Failed"}>
          {fitting} of {counted(count(nodes), "node")} {fitting === 1 ? "fits" : "fit"}
        </Status>
      </p>
      <Rows>
        {nodes.map(({ fits, reason, names }) => (
          <li key={reason} className="flex gap-3 px-3 py-2">
            <span className="w-12 shrink-0">
              <Status state={fits ? "Chosen" : "Excluded"}>{fits ? "Fits" : "No"}</Status>
            </span>
            <div className="min-w-0">
              <p>{reason}</p>
              <p className="text-xs text-muted">
                <Few of={names} limit={12}>
                  {(name) => name}
                </Few>
              </p>
            </div>
          </li>
        ))}
      </Rows>
      <Quiet>
        Affinity to other pods, volumes and ports are not counted.
        {omittedNodes > 0 &&
          ` Nor are ${counted(omittedNodes, "node")} that the cluster has not listed.`}
      </Quiet>
    </>
  );
}
