import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useRef } from "react";
import { openUnsaved } from "@/components/editor/draft";
import { Button } from "@/components/ui/button";
import { Diff } from "@/components/ui/diff";
import { EmptyLine } from "@/components/ui/empty";
import { lazyEditor } from "@/components/ui/lazy";
import { Failure } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { ActionBar, Scroller, Section } from "@/components/ui/page";
import { Yaml } from "@/components/ui/yaml";
import { type ArgumentsOf, call, failureOf } from "@/lib/client/call";
import { useDraftedText } from "@/lib/client/text-drafts";
import { urls } from "@/lib/client/urls";
import type { Named } from "@/lib/contract/common";
import { draftOverride } from "@/lib/contract/provenance";
import type { DeliveredObject } from "@/lib/contract/subscriptions";
import { feedKey } from "@/lib/model/feed";
import { keyOf } from "@/lib/model/object";
import { type Scope, ScopeFields, useScope } from "./scope";

const TextEditor = lazyEditor(
  async () => (await import("@/components/editor/text-editor")).TextEditor,
);

type Request = ArgumentsOf<typeof draftOverride>;

interface ExampleProps {
  app: Named;
  object: DeliveredObject;
  draftKey: string;
}

export function Example({ app, object, draftKey }: ExampleProps): ReactNode {
  const router = useRouter();
  const { text, base, isEdited, setText, discard } = useDraftedText(draftKey, object.yaml);
  const [scope, setScope] = useScope();
  const draft = useMutation({ mutationFn: (request: Request) => call(draftOverride, request) });
  const next = useRef<HTMLButtonElement>(null);

  const request = requestFor(app, object, text, scope);
  const answer = JSON.stringify(draft.variables) === JSON.stringify(request) ? draft : undefined;
  const drafted = answer?.data;

  function proceed(): void {
    if (!isEdited) return;
    if (!drafted) return draft.mutate(request);
    openUnsaved({ name: `${drafted.overrides[0]?.name ?? "override"}.yaml`, text: drafted.yaml });
    discard();
    router.push(urls.editor);
  }

  return (
    <div className="grid min-h-0 flex-1 grid-cols-1 grid-rows-[2fr_3fr] lg:grid-cols-2 lg:grid-rows-1">
      <section aria-label="Example" className="relative min-h-0 max-lg:border-b lg:border-r">
        <TextEditor
          label="The object as it should be"
          isStorable={false}
          text={text}
          onChange={setText}
          onPreview={proceed}
          onLeave={() => next.current?.focus()}
        />
      </section>
      <div className="flex min-h-0 flex-col">
        <Scroller className="gutter py-5">
          {object.yaml !== base && (
            <Notice tone="warn" title="The delivered object has changed since you began this draft">
              The override would undo that change too. Discard the draft to start from the new
              object.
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
          <Button ref={next} variant="primary" aria-disabled={!isEdited} onClick={proceed}>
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
