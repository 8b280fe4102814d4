"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { NoClusters } from "@/components/clusters/no-clusters";
import { DraftActions } from "@/components/editor/draft-actions";
import { Refused, YamlField } from "@/components/nodes/yaml-field";
import { Field, Select } from "@/components/ui/field";
import { Loaded } from "@/components/ui/loaded";
import { Page, Section } from "@/components/ui/page";
import { PageSkeleton, RowsSkeleton } from "@/components/ui/skeleton";
import { usePaused } from "@/components/ui/typing-pause";
import { queries } from "@/lib/client/queries";
import { useDraftedText } from "@/lib/client/text-drafts";
import { useUrlState } from "@/lib/client/url-state";
import { urls } from "@/lib/client/urls";
import type { Named } from "@/lib/contract/common";
import { uniqueBy } from "@/lib/model/collections";
import { keyOf, namedBy } from "@/lib/model/object";
import { OutlookSteps, Steps } from "./steps";

/** Both come from a link, so they are quoted. */
function startingPod(namespace = "default", labels = "app=example"): string {
  const lines = labels.split(",").map((pair) => {
    const [key, value = ""] = pair.split("=");
    return `    ${JSON.stringify(key)}: ${JSON.stringify(value)}`;
  });
  return `apiVersion: v1
kind: Pod
metadata:
  name: example
  namespace: ${JSON.stringify(namespace)}
  labels:
${lines.join("\n")}
spec:
  containers:
    - name: example
      image: registry.example/example:1
      resources:
        requests: { cpu: 500m, memory: 512Mi }
`;
}

/** A link that names another pod does not bring back the draft of this one. */
function useDraftKey(): string {
  const url = useUrlState();
  return `pod ${url.get("in")} ${url.get("labels")}`;
}

export function TesterPage(): ReactNode {
  const asked = useUrlState().get("cluster");
  const draftKey = useDraftKey();
  const query = useQuery(queries.clusters({ size: 200, sort: "name" }));
  return (
    <Page
      title="Test a pod"
      parent={{ label: "Pod rules", href: urls.nodeRules }}
      actions={<DraftActions of={draftKey} />}
    >
      <Loaded query={query} what="the clusters" skeleton={<PageSkeleton />}>
        {({ items, total }) => {
          const chosen = asked ? namedBy(asked) : items[0];
          return chosen ? (
            <Tester
              cluster={chosen}
              clusters={uniqueBy([...items, chosen], keyOf)}
              isCut={total > items.length}
            />
          ) : (
            <NoClusters />
          );
        }}
      </Loaded>
    </Page>
  );
}

function Tester(props: { cluster: Named; clusters: Named[]; isCut: boolean }): ReactNode {
  const { cluster, clusters, isCut } = props;
  const url = useUrlState();
  const start = startingPod(url.get("in"), url.get("labels"));
  const { text: typed, setText } = useDraftedText(useDraftKey(), start, { slight: true });
  const { namespace, name } = cluster;
  const test = useQuery({
    ...queries.podTest({ namespace, name, yaml: usePaused(typed) }),
    retry: false,
  });
  return (
    <div className="grid gap-x-8 gap-y-6 lg:grid-cols-[minmax(20rem,2fr)_3fr]">
      <div className="space-y-3">
        <Field label="Cluster">
          <Select
            value={keyOf(cluster)}
            onChange={({ target }) => url.push({ cluster: target.value })}
          >
            {clusters.map((each) => (
              <option key={keyOf(each)} value={keyOf(each)}>
                {each.name}
              </option>
            ))}
          </Select>
        </Field>
        {isCut && (
          <p className="text-xs text-muted">
            For a cluster that is not listed, press Test a pod on its page.
          </p>
        )}
        <YamlField
          label="A pod or a workload, and any rules to try"
          value={typed}
          onChange={setText}
          mostRows={30}
        />
      </div>
      <Section title={`What ${name} would do`} hint="Nothing is created.">
        {test.error ? (
          <Refused title="This cannot be tested" error={test.error} />
        ) : test.data ? (
          <div className="pt-2">
            <Steps label="Result">
              <OutlookSteps cluster={cluster} of={test.data} />
            </Steps>
          </div>
        ) : (
          <RowsSkeleton rows={4} />
        )}
      </Section>
    </div>
  );
}
