import clsx from "clsx";
import { Plus, Tags, X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Section } from "@/components/ui/page";
import { parseSelector, selectorText, withValue } from "@/lib/client/selector-text";
import { strategyIn } from "@/lib/client/subscription-form";
import type { ClusterLabel } from "@/lib/contract/subscription-form";
import { counted } from "@/lib/model/wording";
import { CountField, type FieldsProps, ParsedField } from "./controls";

const SUBSCRIBERS = ["spec", "subscribers"];

export function ClusterFields(props: FieldsProps & { labels: ClusterLabel[] }): ReactNode {
  const { form, edit, labels } = props;
  const { subscribers } = form.spec;
  const add = useRef<HTMLButtonElement>(null);
  const isStatic = strategyIn(form) === "Static";
  const isWeighted = subscribers.some(({ weight }) => weight);
  const blank = { clusterAffinity: {}, ...(isStatic && isWeighted && { weight: 1 }) };
  return (
    <Section title="Clusters" hint="Every cluster that a subscriber picks.">
      {subscribers.map(({ clusterAffinity, weight }, index) => {
        const set = (field: string, value: unknown): void =>
          edit([[...SUBSCRIBERS, index, field], value]);
        return (
          <div
            key={index}
            role="group"
            aria-label={`Subscriber ${index + 1}`}
            // A weight leaves a long selector too little room beside it.
            className={clsx(
              "flex items-start gap-2",
              isStatic && "flex-wrap rounded-lg border p-3 *:first:basis-full",
            )}
          >
            <ParsedField
              label="Label selector"
              placeholder="Every cluster"
              value={clusterAffinity}
              format={selectorText}
              parse={parseSelector}
              onChange={(selector) => set("clusterAffinity", selector)}
            />
            <LabelMenu
              labels={labels}
              onPick={(key, value) =>
                set("clusterAffinity", withValue(clusterAffinity, key, value))
              }
            />
            {isStatic && (
              <div className="w-16 shrink-0">
                <CountField
                  label="Weight"
                  placeholder={isWeighted ? "0" : "Equal"}
                  value={weight}
                  onChange={(count) => set("weight", count)}
                />
              </div>
            )}
            <IconButton
              icon={X}
              label={`Remove subscriber ${index + 1}`}
              className="mt-5.5 ml-auto"
              onClick={() => {
                edit([[...SUBSCRIBERS, index], undefined]);
                add.current?.focus();
              }}
            />
          </div>
        );
      })}
      <Button ref={add} onClick={() => edit([[...SUBSCRIBERS, subscribers.length], blank])}>
        <Plus /> Add a subscriber
      </Button>
    </Section>
  );
}

interface LabelMenuProps {
  labels: ClusterLabel[];
  onPick: (key: string, value: string) => void;
}

function LabelMenu({ labels, onPick }: LabelMenuProps): ReactNode {
  const trigger = (
    <Button
      aria-label="Pick from the fleet's labels"
      disabled={labels.length === 0}
      className="mt-5"
    >
      <Tags /> <span className="max-sm:hidden">Pick</span>
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <div className="max-h-[min(24rem,45dvh)] overflow-y-auto">
        {labels.map(({ key, values }) => (
          <div key={key} role="group" aria-label={key}>
            <p aria-hidden className="px-2 pt-2 pb-0.5 font-mono text-xs wrap-anywhere text-muted">
              {key}
            </p>
            {values.map(({ value, clusters }) => (
              <MenuItem key={value} onSelect={() => onPick(key, value)}>
                <span className="min-w-0 wrap-anywhere">{value || "(empty)"}</span>{" "}
                <span className="ml-auto pl-4 text-xs whitespace-nowrap text-muted">
                  {counted(clusters, "cluster")}
                </span>
              </MenuItem>
            ))}
          </div>
        ))}
      </div>
    </Menu>
  );
}
