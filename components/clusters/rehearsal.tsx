import { useMutation, useQuery } from "@tanstack/react-query";
import { PlugZap, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/field";
import { Failure } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { call, failureOf } from "@/lib/client/call";
import { queries } from "@/lib/client/queries";
import { useDenied } from "@/lib/client/rights";
import type { ClusterDetail } from "@/lib/contract/clusters";
import { rehearse } from "@/lib/contract/maintenance";
import type { Trouble } from "@/lib/model/rehearsal";

function useStaging({ namespace, name }: ClusterDetail): {
  stage: (trouble: Partial<Trouble>) => void;
  busy: boolean;
  failure: ReactNode;
} {
  const { mutate, isPending, error } = useMutation({
    mutationFn: (trouble: Partial<Trouble>) => call(rehearse, { namespace, name, ...trouble }),
  });
  const failure = error && <Failure title="Cannot rehearse" failure={failureOf(error)} />;
  return { stage: mutate, busy: isPending, failure };
}

/** Says, above all else on the page, that the trouble is only staged. */
export function Rehearsing({ cluster }: { cluster: ClusterDetail }): ReactNode {
  const { stage, busy, failure } = useStaging(cluster);
  const { away, crashing = [] } = cluster.trouble ?? {};
  if (!away && crashing.length === 0) return null;
  const end = (
    <Button
      needs="manageClusters"
      disabled={busy}
      onClick={() => stage({ away: false, crashing: [] })}
    >
      <PlugZap /> End the rehearsal
    </Button>
  );
  return (
    <>
      <Notice tone="info" title="This is a rehearsal" action={end}>
        {away && "The sandbox has switched its API server off. "}
        {crashing.length > 0 && `The sandbox crashes ${crashing.join(", ")} here.`}
      </Notice>
      {failure}
    </>
  );
}

/** For a member of a sandbox: the switches that take it away, and make its images crash. */
export function Rehearsal({ cluster }: { cluster: ClusterDetail }): ReactNode {
  const { namespace, name, trouble } = cluster;
  const { stage, busy, failure } = useStaging(cluster);
  const placed = useQuery({ ...queries.placements({ namespace, name }), enabled: !!trouble });
  const denied = useDenied("manageClusters");
  if (!trouble) return null;
  const { away, crashing } = trouble;
  const running = placed.data?.items.flatMap(({ images }) => images) ?? [];
  const images = [...new Set([...running, ...crashing])].sort();
  const toggle = (image: string, crashes: boolean): void =>
    stage({ crashing: crashes ? [...crashing, image] : crashing.filter((each) => each !== image) });
  return (
    <Section title="Rehearse" hint="Only a sandbox can do this.">
      {failure}
      <div className="divide-y frame">
        <div className="flex flex-wrap items-center justify-between gap-3 p-3">
          <p>Switch its API server off, to see it fall silent and fail over.</p>
          <Button needs="manageClusters" disabled={busy} onClick={() => stage({ away: !away })}>
            {away ? <PlugZap /> : <Unplug />} {away ? "Bring it back" : "Take it away"}
          </Button>
        </div>
        <div role="group" aria-label="Images that crash here" className="space-y-2 p-3">
          <p>
            Make an image crash here. One whose tag ends in <code className="text-xs">-crash</code>{" "}
            does so on every member.
          </p>
          <div className="flex flex-wrap gap-x-6 gap-y-1">
            {images.map((image) => (
              <label key={image} className="flex min-h-6 items-center gap-2">
                <Checkbox
                  checked={crashing.includes(image)}
                  disabled={busy || Boolean(denied)}
                  onChange={({ target }) => toggle(image, target.checked)}
                />
                <code className="text-xs wrap-anywhere">{image}</code>
              </label>
            ))}
          </div>
        </div>
      </div>
    </Section>
  );
}
