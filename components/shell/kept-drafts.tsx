import { type ReactNode, useEffect } from "react";
import { z } from "zod";
import { create } from "zustand";
import { isEdited, keepFiles, restoreFiles, useDraft } from "@/components/editor/draft";
import { call, failureOf } from "@/lib/client/call";
import { markSignedOut, onSignOut } from "@/lib/client/login";
import { SealedStorage } from "@/lib/client/sealed-storage";
import { useTextDrafts } from "@/lib/client/text-drafts";
import { isRefusal } from "@/lib/contract/errors";
import { getDraftKey } from "@/lib/contract/session";

/** Another release may have written it. */
const kept = z.object({
  files: z.array(
    z.object({
      name: z.string(),
      text: z.string(),
      saved: z.string(),
      origin: z.string().optional(),
      stored: z.string().optional(),
    }),
  ),
  forms: z.record(
    z.string(),
    z.object({ text: z.string(), base: z.string(), slight: z.boolean().optional() }),
  ),
});

const RETRY_MS = 3000;
const useKeeping = create<"restoring" | "saving" | "kept" | "failed">(() => "restoring");

// The key stays in memory, and only the server can give it again.
let secret: string | undefined;
const storage = new SealedStorage(
  () => sessionStorage,
  "berth-drafts",
  async () => (secret ??= (await call(getDraftKey, {})).key),
);

let retry: ReturnType<typeof setTimeout> | undefined;
let turn = 0;

/** The server is away, as opposed to a refusal, or a browser that cannot store or encrypt. */
function mayPass(error: unknown): boolean {
  return isRefusal(error) && ["Unavailable", "Internal"].includes(error.body.code);
}

async function save(): Promise<void> {
  const own = ++turn;
  const files = useDraft.getState().files.filter(isEdited);
  const forms = useTextDrafts.getState();
  clearTimeout(retry);
  useKeeping.setState("saving", true);
  try {
    if (files.length + Object.keys(forms).length === 0) storage.clear();
    else await storage.write(JSON.stringify({ files, forms }));
    if (own === turn) useKeeping.setState("kept", true);
  } catch (error) {
    if (own !== turn) return;
    useKeeping.setState("failed", true);
    if (mayPass(error)) retry = setTimeout(() => void save(), RETRY_MS);
  }
}

async function restore(): Promise<void> {
  try {
    const { files, forms } = kept.parse(JSON.parse((await storage.read()) ?? ""));
    restoreFiles(files);
    // What has been typed meanwhile is newer.
    useTextDrafts.setState((typed) => ({ ...forms, ...typed }));
  } catch (error) {
    // While the key cannot be had, nothing may be written over the drafts. Otherwise there are none.
    if (mayPass(error)) return void setTimeout(() => void restore(), RETRY_MS);
    if (failureOf(error).code === "Unauthorized") return markSignedOut();
  }
  useDraft.subscribe(() => void save());
  useTextDrafts.subscribe(() => void save());
  // The editor takes text while the drafts are still being read.
  await save();
}

function forget(): void {
  markSignedOut();
  keepFiles(() => false);
  useTextDrafts.setState({}, true);
  storage.clear();
}

let isStarted = false;

/** Keeps the drafts of the editor and of every other text, encrypted, for as long as the tab lives. */
export function useKeptDrafts(): void {
  useEffect(() => {
    if (isStarted) return;
    isStarted = true;
    onSignOut(forget);
    void restore();
  }, []);
  const hasFiles = useDraft(({ files }) => files.some(isEdited));
  const hasTexts = useTextDrafts((drafts) => Object.values(drafts).some((each) => !each?.slight));
  // A page cannot tell a reload from the closing of its tab, which does lose them.
  useLeaveWarning(hasFiles || hasTexts);
}

/** Has the browser ask before a reload or a closed tab takes typed text with it. */
function useLeaveWarning(edited: boolean): void {
  useEffect(() => {
    if (!edited) return;
    const ask = (event: Event): void => event.preventDefault();
    window.addEventListener("beforeunload", ask);
    return () => window.removeEventListener("beforeunload", ask);
  }, [edited]);
}

export function useDraftsRestored(): boolean {
  return useKeeping((state) => state !== "restoring");
}

export function DraftsKept(): ReactNode {
  const state = useKeeping();
  if (state === "failed") {
    return (
      <span role="status" className="text-xs text-warn">
        This draft would not survive a reload
      </span>
    );
  }
  return (
    <span aria-busy={state !== "kept"} className="text-xs text-muted">
      Draft kept in this tab
    </span>
  );
}
