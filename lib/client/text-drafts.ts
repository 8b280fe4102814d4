import { create } from "zustand";

export interface TextDraft {
  text: string;
  /** The text that the edit started from. */
  base: string;
  /** It is kept like any other, but is too slight to ask about when the tab is closed. */
  slight?: boolean;
}

/**
 * Unapplied texts outside the editor. A Subscription form's key is its Subscription's, or empty for a
 * new one. Every other key starts with a word and a space.
 */
export const useTextDrafts = create<Record<string, TextDraft | undefined>>(() => ({}));

/** A draft that is back at its start is none. */
export function setDraft(key: string, draft: TextDraft | undefined): void {
  const others = Object.entries(useTextDrafts.getState()).filter(([other]) => other !== key);
  const own = draft && draft.text !== draft.base ? [[key, draft]] : [];
  useTextDrafts.setState(Object.fromEntries([...others, ...own]), true);
}

export interface DraftedText extends TextDraft {
  isEdited: boolean;
  setText(text: string): void;
  discard(): void;
}

/** A text that survives a reload. Until it is edited, it follows `start`. */
export function useDraftedText(
  key: string,
  start: string,
  { slight }: Pick<TextDraft, "slight"> = {},
): DraftedText {
  const { text, base } = useTextDrafts((drafts) => drafts[key]) ?? { text: start, base: start };
  return {
    text,
    base,
    isEdited: text !== base,
    setText: (typed) => setDraft(key, { text: typed, base, slight }),
    discard: () => setDraft(key, undefined),
  };
}
