import { useMutation } from "@tanstack/react-query";
import dynamic from "next/dynamic";
import { useRouter } from "next/navigation";
import { type ReactNode, useRef, useState } from "react";
import { openUnsaved } from "@/components/editor/draft";
import { Button } from "@/components/ui/button";
import { Diff } from "@/components/ui/diff";
import { EmptyLine } from "@/components/ui/empty";
import { useLeaveWarning } from "@/components/ui/leave-warning";
import { Failure } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { ActionBar, Scroller, Section } from "@/components/ui/page";
import { Bone } from "@/components/ui/skeleton";
import { Yaml } from "@/components/ui/yaml";
import { type ArgumentsOf, call, failureOf } from "@/lib/client/call";
import { urls } from "@/lib/client/urls";
import type { Named } from "@/lib/contract/common";
import { draftOverride } from "@/lib/contract/provenance";
import type { DeliveredObject } from "@/lib/contract/subscriptions";
import { feedKey } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { type Scope, ScopeFields } from "./scope";

const ExampleEditor = dynamic(
  () => import("./example-editor").then((module) => module.ExampleEditor),
  { ssr: false, loading: () => <Bone className="mt-4 ml-14 w-56" /> },
);

type Request = ArgumentsOf<typeof draftOverride>;

export function Example({ app, object }: { app: Named; object: DeliveredObject }): ReactNode {
  const router = useRouter();
  const [original] = useState(object.yaml);
  const [text, setText] = useState(original);
  const [scope, setScope] = useState<Scope>({ reach: "one", others: [], policy: "ApplyLater" });
  const draft = useMutation({ mutationFn: (request: Request) => call(draftOverride, request) });
  const next = useRef<HTMLButtonElement>(null);
  const edited = text !== original;
  useLeaveWarning(edited);

  const request = requestFor(app, object, text, scope);
  const answer = JSON.stringify(draft.variables) === JSON.stringify(request) ? draft : undefined;
  const drafted = answer?.data;

  function proceed(): void {
    if (!drafted) return draft.mutate(request);
    openUnsaved({ name: `${drafted.overrides[0]?.name ?? "override"}.yaml`, text: drafted.yaml });
    router.push(urls.editor);
  }

  return (
    <div className="grid min-h-0 flex-1 grid-cols-1 grid-rows-[2fr_3fr] lg:grid-cols-2 lg:grid-rows-1">
      <section aria-label="Example" className="relative min-h-0 max-lg:border-b lg:border-r">
        <ExampleEditor
          initial={original}
          onChange={setText}
          onPreview={proceed}
          onLeave={() => next.current?.focus()}
        />
      </section>
      <div className="flex min-h-0 flex-col">
        <Scroller className="gutter py-5">
          {object.yaml !== original && (
            <Notice tone="warn" title="The delivered object has changed since you opened it">
              The draft would undo that change too. Reload to start from the new object.
            </Notice>
          )}
          <ScopeFields
            place={{ subscription: app, cluster: object.cluster }}
            feed={object.feed}
            scope={scope}
            onChange={setScope}
          />
          {answer?.error && <Failure title="Cannot draft it" failure={failureOf(answer.error)} />}
          {drafted && (
            <Section title="Draft">
              <Yaml text={drafted.yaml} label="Drafted override" />
            </Section>
          )}
          <Edit before={object.yaml} after={text} />
        </Scroller>
        <ActionBar note="Nothing is written until you apply the draft.">
          <Button
            ref={next}
            variant="primary"
            aria-disabled={!edited}
            onClick={() => edited && proceed()}
          >
            {drafted ? "Open in the editor" : "Draft the override"}
          </Button>
        </ActionBar>
      </div>
    </div>
  );
}

function requestFor(app: Named, object: DeliveredObject, yaml: string, scope: Scope): Request {
  const others = scope.reach === "all" ? "all" : scope.reach === "group" ? scope.others : [];
  const delivered = { ...app, cluster: keyOf(object.cluster), feed: feedKey(object.feed) };
  return { ...delivered, yaml, others, policy: scope.policy };
}

function Edit({ before, after }: { before: string; after: string }): ReactNode {
  return (
    <Section title="Your edit">
      {before === after ? (
        <EmptyLine>
          Edit the object until it is as it should be. Berth drafts the smallest override that does
          it.
        </EmptyLine>
      ) : (
        <div className="frame">
          <Diff before={before} after={after} sides={["Delivered now", "As it should be"]} />
        </div>
      )}
    </Section>
  );
}
