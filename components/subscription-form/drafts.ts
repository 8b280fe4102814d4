import { create } from "zustand";

export interface FormDraft {
  text: string;
  /** The text that the edit started from. */
  base: string;
}

/** The forms' unapplied edits, by their Subscription's key. That of a new one is empty. */
export const useFormDrafts = create<Record<string, FormDraft | undefined>>(() => ({}));

/** A draft that is back at its start is none. */
export function setFormDraft(key: string, draft: FormDraft | undefined): void {
  const others = Object.entries(useFormDrafts.getState()).filter(([other]) => other !== key);
  const own = draft && draft.text !== draft.base ? [[key, draft]] : [];
  useFormDrafts.setState(Object.fromEntries([...others, ...own]), true);
}
