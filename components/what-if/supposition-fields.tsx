import { useQuery } from "@tanstack/react-query";
import type { ComponentProps, ReactNode } from "react";
import { EffectSelect } from "@/components/clusters/effect-select";
import { Field, Input, Select } from "@/components/ui/field";
import { queries } from "@/lib/client/queries";
import type { Answers, SuppositionType } from "@/lib/client/suppositions";
import { NAMESPACE_RULE } from "@/lib/model/input-metadata";
import { IDENTITY_LABELS } from "@/lib/model/marks";
import { keyOf } from "@/lib/model/object";

interface FieldsProps {
  answers: Answers;
  onAnswer: (changes: Answers) => void;
}

/** The inputs carry the rules, so that the browser says beside each one what is wrong with it. */
export function SuppositionFields({
  type,
  ...form
}: FieldsProps & { type: SuppositionType }): ReactNode {
  switch (type) {
    case "remove":
      return <Clusters {...form} />;
    case "taint":
      return <TaintFields {...form} />;
    case "label":
      return <LabelFields {...form} />;
    case "add":
      return <TwinFields {...form} />;
    case "scale":
      return <ScaleFields {...form} />;
    case "rebalance":
      return (
        <p className="text-muted">
          The Dynamic Subscriptions that the other suppositions concern are placed afresh. Without
          others, all of them are.
        </p>
      );
  }
}

type QuestionProps = FieldsProps &
  ComponentProps<typeof Input> & { label: string; field: keyof Answers };

function Question({ label, field, answers, onAnswer, ...input }: QuestionProps): ReactNode {
  return (
    <Field label={label}>
      <Input
        required
        maxLength={500}
        value={answers[field] ?? ""}
        onChange={(event) =>
          onAnswer({ [field]: event.target.value.replace(/\s/g, "") || undefined })
        }
        {...input}
      />
    </Field>
  );
}

/** Of the clusters that match the text, since a fleet may be too large to list. */
function useFleet(q = ""): { names: string[]; labels: [string, string][] } {
  const clusters = useQuery(queries.clusters({ q, sort: "name" })).data?.items ?? [];
  return {
    names: clusters.map(({ name }) => name),
    labels: clusters
      .flatMap(({ labels }) => Object.entries(labels))
      .filter(([key]) => !IDENTITY_LABELS.includes(key)),
  };
}

function Clusters(form: FieldsProps): ReactNode {
  const { names, labels } = useFleet(form.answers.clusters);
  return (
    <Question
      label="Cluster, or a label for all that have it"
      field="clusters"
      placeholder="name, or key=value"
      suggestions={[...names, ...labels.map((label) => label.join("=")).sort()]}
      {...form}
    />
  );
}

function TaintFields(form: FieldsProps): ReactNode {
  return (
    <>
      <Clusters {...form} />
      <div className="grid grid-cols-2 gap-2">
        <Question label="Key" field="key" {...form} />
        <Question label="Value, if any" field="value" required={false} {...form} />
      </div>
      <Field label="Effect">
        <EffectSelect
          value={form.answers.effect}
          onChange={(event) => form.onAnswer({ effect: event.target.value })}
        />
      </Field>
    </>
  );
}

function LabelFields(form: FieldsProps): ReactNode {
  const { labels } = useFleet();
  const values = labels.filter(([key]) => key === form.answers.key).map(([, value]) => value);
  return (
    <>
      <Clusters {...form} />
      <Question label="Key" field="key" suggestions={labels.map(([key]) => key)} {...form} />
      <Question
        label="Value, or nothing to take the label off"
        field="value"
        required={false}
        suggestions={values}
        {...form}
      />
    </>
  );
}

function TwinFields(form: FieldsProps): ReactNode {
  const { names } = useFleet(form.answers.clusters);
  return (
    <>
      <Question label="Cluster to copy" field="clusters" suggestions={names} {...form} />
      <Question
        label="Name of the twin"
        field="name"
        pattern="[a-z0-9]([\-a-z0-9]{0,61}[a-z0-9])?"
        title={`Use ${NAMESPACE_RULE}.`}
        {...form}
      />
    </>
  );
}

function ScaleFields(form: FieldsProps): ReactNode {
  const { kind, workload = "" } = form.answers;
  const q = `apps/v1/${kind}/ ${workload}`.slice(0, 500);
  const feeds = useQuery(queries.feeds({ q })).data?.items ?? [];
  return (
    <>
      <Field label="Kind">
        <Select value={kind} onChange={(event) => form.onAnswer({ kind: event.target.value })}>
          <option>Deployment</option>
          <option>StatefulSet</option>
          <option>ReplicaSet</option>
        </Select>
      </Field>
      <Question
        label="Workload"
        field="workload"
        placeholder="namespace/name"
        suggestions={feeds.map(({ feed }) => keyOf(feed))}
        {...form}
      />
      <Question
        label="Replicas"
        field="replicas"
        type="number"
        min={0}
        max={2 ** 31 - 1}
        {...form}
      />
    </>
  );
}
