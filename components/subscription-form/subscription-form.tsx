import { type ReactNode, useId, useMemo, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { lazyEditor, lazyView } from "@/components/ui/lazy";
import { Notice } from "@/components/ui/notice";
import { ActionBar } from "@/components/ui/page";
import { Tabs } from "@/components/ui/tabs";
import { type Form, nameMistakes, nameOf, readForm } from "@/lib/client/subscription-form";
import { setDraft, useDraftedText } from "@/lib/client/text-drafts";
import { useUrlState } from "@/lib/client/url-state";
import type { Named } from "@/lib/contract/common";
import { keyOf } from "@/lib/model/object";
import { editYaml } from "@/lib/model/yaml-edit";
import { type Applying, ApplyPanel } from "./apply-panel";
import { Fields } from "./fields";
import { PlacementPane, summaryOf, useLivePlacement } from "./placement-pane";

const TextEditor = lazyEditor(
  async () => (await import("@/components/editor/text-editor")).TextEditor,
);

// It brings the diffs, which the first screen does not need either.
const ChangedSince = lazyView(
  async () => (await import("@/components/editor/changed-since")).ChangedSince,
);

const VIEWS = [
  { value: "", label: "Placement" },
  { value: "yaml", label: "YAML" },
];

interface SubscriptionFormProps {
  /** Absent for a new one. */
  app?: Named;
  /** The text without any edit: what is stored now, or a blank Subscription. */
  start: string;
  namespaces?: string[];
}

/** The text is the only state. The fields show it, and each of their edits is an edit of it. */
export function SubscriptionForm({ app, start, namespaces }: SubscriptionFormProps): ReactNode {
  const key = app ? keyOf(app) : "";
  const { text, base, setText, discard } = useDraftedText(key, start);
  const { form, obstacle } = useMemo(() => readForm(text), [text]);
  const shown = useLastReadable(form);
  const placement = useLivePlacement(text);
  const view = useUrlState().get("view");
  const id = useId();
  const submit = useRef<HTMLButtonElement>(null);
  const [applying, setApplying] = useState<Applying>();

  const isOther = form !== undefined && keyOf(nameOf(form)) !== key;
  const isTaken = isOther && placement.current?.exists === true;
  const isOvertaken = app !== undefined && base !== start;
  const blocked =
    (isOvertaken && "Decide about the other edit first.") ||
    (isTaken && "A Subscription of this name exists.") ||
    whyNotReady(form);

  function preview(): void {
    if (form && !blocked)
      setApplying({ target: nameOf(form), text, expected: isOther ? "" : base });
  }

  return (
    <>
      <div className="relative grid min-h-0 flex-1 grid-cols-1 max-lg:content-start max-lg:overflow-y-auto lg:grid-cols-[minmax(24rem,min(42%,44rem))_minmax(0,1fr)] lg:grid-rows-1">
        <form
          id={id}
          aria-label="Subscription"
          className="relative space-y-6 gutter py-5 max-lg:border-b lg:overflow-y-auto lg:border-r"
          onSubmit={(event) => {
            event.preventDefault();
            preview();
          }}
        >
          {isOvertaken && (
            <ChangedSince
              what={`Subscription ${key}`}
              base={base}
              now={start}
              onAccept={() => setDraft(key, { text, base: start })}
            />
          )}
          {obstacle && (
            <Notice tone="warn" title="The form cannot edit this YAML">
              {obstacle}
            </Notice>
          )}
          {shown && (
            <fieldset
              disabled={Boolean(obstacle)}
              className="min-w-0 space-y-6 disabled:opacity-60"
            >
              <Fields
                form={shown}
                edit={(...edits) => setText(editYaml(text, edits))}
                naming={isOther || !app ? { namespaces: namespaces ?? [], isTaken } : undefined}
              />
            </fieldset>
          )}
        </form>
        <section aria-label="Result" className="flex flex-col lg:min-h-0">
          <Tabs label="Views" param="view" options={VIEWS} />
          {view === "yaml" ? (
            <div className="relative max-lg:h-[60dvh] lg:flex-1">
              <TextEditor
                label="The Subscription as YAML"
                isStorable
                text={text}
                onChange={setText}
                onPreview={() => submit.current?.click()}
                onLeave={() => submit.current?.focus()}
              />
            </div>
          ) : (
            <div
              tabIndex={0}
              className="relative space-y-6 gutter py-5 -outline-offset-2 lg:overflow-y-auto"
            >
              <PlacementPane of={placement} />
            </div>
          )}
        </section>
      </div>
      <ActionBar note={[form && summaryOf(placement), blocked].filter(Boolean).join(" ")}>
        {/* It stays focusable, because Escape leaves the YAML for it. */}
        <Button
          ref={submit}
          needs="edit"
          type="submit"
          form={id}
          variant="primary"
          aria-disabled={Boolean(blocked)}
        >
          Preview…
        </Button>
      </ActionBar>
      {applying && (
        <ApplyPanel of={applying} onApplied={discard} onClose={() => setApplying(undefined)} />
      )}
    </>
  );
}

function whyNotReady(form: Form | undefined): string | undefined {
  if (!form) return "Mend the YAML first.";
  if (form.spec.feeds.length === 0) return "Choose a feed.";
  const { name, namespace } = nameMistakes(form);
  return (name && "Give it a valid name.") || (namespace && "Give it a valid namespace.");
}

/** Half-typed YAML is often unreadable, and the fields should not vanish meanwhile. */
function useLastReadable(form: Form | undefined): Form | undefined {
  const [last, setLast] = useState(form);
  if (form && form !== last) setLast(form);
  return form ?? last;
}
