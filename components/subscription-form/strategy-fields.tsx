import { Plus, X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { STRATEGY_NAMES } from "@/components/subscriptions/strategy";
import { Button, IconButton } from "@/components/ui/button";
import { Choice } from "@/components/ui/choice";
import { Field, Select } from "@/components/ui/field";
import { Section } from "@/components/ui/page";
import { DYNAMIC_PATH, dynamicIn, strategyIn, toStrategy } from "@/lib/client/subscription-form";
import { strategy, type Strategy } from "@/lib/contract/common";
import { REGION } from "@/lib/model/labels";
import type { Path } from "@/lib/model/source";
import { CheckedField, CountField, type FieldsProps } from "./controls";

const DETAILS: Record<Strategy, string> = {
  Replication: "Each cluster gets a full copy.",
  Static: "Replicas are split by the weights that you give.",
  Dynamic: "Replicas go where there is room.",
};
const OPTIONS = strategy.options.map((value) => ({
  value,
  title: STRATEGY_NAMES[value],
  detail: DETAILS[value],
}));

const SPREADS = "topologySpreadConstraints";
const NEW_SPREAD = { topologyKey: REGION, maxSkew: 1, whenUnsatisfiable: "DoNotSchedule" };

type Props = FieldsProps & { labelKeys: string[] };

export function StrategyFields(props: Props): ReactNode {
  const { form, edit } = props;
  return (
    <Section title="Strategy">
      <Choice
        label="What becomes of the replicas"
        options={OPTIONS}
        value={strategyIn(form)}
        onChange={(chosen) => edit(...toStrategy(form, chosen))}
      />
      {strategyIn(form) === "Dynamic" && <DynamicFields {...props} />}
      <div className="pt-1">
        <CountField
          label="Priority: of Subscriptions that change together, the higher is placed first"
          placeholder="0"
          signed
          value={form.spec.priority}
          onChange={(count) => edit([["spec", "priority"], count])}
        />
      </div>
    </Section>
  );
}

function DynamicFields({ form, edit, labelKeys }: Props): ReactNode {
  const rules = dynamicIn(form);
  const add = useRef<HTMLButtonElement>(null);
  const set = (path: Path, value: unknown): void => edit([[...DYNAMIC_PATH, ...path], value]);
  return (
    <div className="space-y-3 pt-1">
      <div className="grid grid-cols-3 gap-3">
        <Field label="Fill">
          <Select
            value={rules.strategy}
            onChange={(event) => set(["strategy"], event.target.value)}
          >
            <option>Spread</option>
            <option>Binpack</option>
          </Select>
        </Field>
        <CountField
          label="Fewest clusters"
          placeholder="Any"
          value={rules.minClusters}
          onChange={(count) => set(["minClusters"], count)}
        />
        <CountField
          label="Most clusters"
          placeholder="Any"
          value={rules.maxClusters}
          onChange={(count) => set(["maxClusters"], count)}
        />
      </div>
      {rules[SPREADS].map(({ topologyKey, maxSkew, whenUnsatisfiable }, index) => (
        <div
          key={index}
          role="group"
          aria-label={`Spread constraint ${index + 1}`}
          className="grid grid-cols-[1fr_1fr_auto] items-start gap-x-3 gap-y-2 rounded-lg border p-3"
        >
          <div className="col-span-3">
            <CheckedField
              label="Keep even across the values of"
              required
              suggestions={labelKeys}
              value={topologyKey}
              onChange={(event) => set([SPREADS, index, "topologyKey"], event.target.value)}
            />
          </div>
          <CountField
            label="Largest skew"
            value={maxSkew}
            onChange={(count) => set([SPREADS, index, "maxSkew"], count)}
          />
          <Field label="As a">
            <Select
              value={whenUnsatisfiable}
              onChange={(event) => set([SPREADS, index, "whenUnsatisfiable"], event.target.value)}
            >
              <option value="" hidden />
              <option value="DoNotSchedule">Rule</option>
              <option value="ScheduleAnyway">Preference</option>
            </Select>
          </Field>
          <IconButton
            icon={X}
            label={`Remove spread constraint ${index + 1}`}
            className="mt-5.5"
            onClick={() => {
              set([SPREADS, index], undefined);
              add.current?.focus();
            }}
          />
        </div>
      ))}
      <Button ref={add} onClick={() => set([SPREADS, rules[SPREADS].length], NEW_SPREAD)}>
        <Plus /> Add a spread constraint
      </Button>
    </div>
  );
}
