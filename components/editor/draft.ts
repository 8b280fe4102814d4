import { create } from "zustand";
import type { SourceFile } from "@/lib/model/source";

export interface DraftFile extends SourceFile {
  id: number;
  /** The text as it was opened or last applied. Only what differs from it can be lost. */
  saved: string;
  /** The template or stored object that it came from. */
  origin?: string;
  /** That object as the hub had it, to tell whether someone else has changed it since. */
  stored?: string;
}

interface Draft {
  files: DraftFile[];
  active: number;
}

const UNTITLED = "untitled.yaml";
const BLANK: DraftFile = { id: 0, name: UNTITLED, text: "", saved: "" };
let lastId = 0;

/** The editor's files. They outlive a visit to other pages. Secrets may be among them, so they are stored only encrypted. */
export const useDraft = create<Draft>(() => ({ files: [BLANK], active: BLANK.id }));

export function isEdited(file: DraftFile): boolean {
  return file.text !== file.saved && file.text.trim() !== "";
}

/** Opens a file beside the others. It takes the place only of those that hold nothing typed. */
export function openFile({ name, text }: SourceFile, origin?: string, stored?: string): void {
  const { files } = useDraft.getState();
  const known = origin ? files.find((file) => file.origin === origin) : undefined;
  if (known && (isEdited(known) || known.text === text)) return activate(known.id);
  const others = files.filter((file) => file !== known && file.text.trim() !== "");
  const file = { id: ++lastId, name: freeName(name, others), text, saved: text, origin, stored };
  useDraft.setState({ files: [...others, file], active: file.id });
}

/** Opens text that is stored nowhere else, so it counts as typed. */
export function openUnsaved({ name, text }: SourceFile): void {
  openFile({ name, text: "" });
  setText(useDraft.getState().active, text);
}

export function openBlankFile(): void {
  openFile({ name: UNTITLED, text: "" });
}

/** Errors name their file, so no two may share a name. */
function freeName(name: string, files: DraftFile[]): string {
  const taken = new Set(files.map((file) => file.name));
  let free = name;
  for (let copy = 2; taken.has(free); copy++) free = name.replace(/(\.\w+)?$/, `-${copy}$1`);
  return free;
}

export function activate(id: number): void {
  useDraft.setState({ active: id });
}

export function setText(id: number, text: string): void {
  useDraft.setState(({ files }) => ({
    files: files.map((file) => (file.id === id ? { ...file, text } : file)),
  }));
}

export function markApplied(applied: SourceFile[]): void {
  useDraft.setState(({ files }) => ({
    files: files.map((file) => ({
      ...file,
      saved: applied.find(({ name }) => name === file.name)?.text ?? file.saved,
    })),
  }));
}

export function keepFiles(keep: (file: DraftFile) => boolean): void {
  const { files, active } = useDraft.getState();
  const kept = files.filter(keep);
  const shown = kept.find(({ id }) => id === active) ?? kept.at(-1) ?? { ...BLANK, id: ++lastId };
  useDraft.setState({ files: kept.length > 0 ? kept : [shown], active: shown.id });
}

export function setStored(origin: string, stored: string): void {
  useDraft.setState(({ files }) => ({
    files: files.map((file) => (file.origin === origin ? { ...file, stored } : file)),
  }));
}

/** Brings back the files of before a reload, in the place of any fresh copies of them. */
export function restoreFiles(earlier: Omit<DraftFile, "id">[]): void {
  if (earlier.length === 0) return;
  const isCopy = (file: DraftFile): boolean =>
    !isEdited(file) && (!file.origin || earlier.some(({ origin }) => origin === file.origin));
  const files = useDraft.getState().files.filter((file) => !isCopy(file));
  for (const file of earlier)
    files.push({ ...file, id: ++lastId, name: freeName(file.name, files) });
  useDraft.setState({ files, active: lastId });
}
