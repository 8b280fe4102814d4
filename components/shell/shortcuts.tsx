import { type ReactNode, useEffect } from "react";
import { Modal } from "@/components/ui/dialog";
import { Kbd, useModifierKey } from "@/components/ui/kbd";
import { layerOf, takesText } from "@/components/ui/keys";

export function useShortcuts(open: (overlay: "palette" | "help") => void): void {
  useEffect(() => {
    function actionOf(event: KeyboardEvent): (() => void) | undefined {
      if (event.ctrlKey || event.metaKey) {
        return event.key === "k" ? () => open("palette") : undefined;
      }
      if (takesText(event.target)) return undefined;
      const layer = layerOf(event.target);
      if (event.key === "?" && !layer) return () => open("help");
      if (event.key !== "/") return undefined;
      const within = layer ?? document.querySelector("main");
      const filter = within?.querySelector<HTMLInputElement>("input[type=search]");
      if (filter) return () => filter.select();
      return layer ? undefined : () => open("palette");
    }

    function onKeyDown(event: KeyboardEvent): void {
      const action = actionOf(event);
      if (!action) return;
      event.preventDefault();
      event.stopPropagation();
      action();
    }

    // Captured, or Monaco would take Ctrl+K for the start of one of its chords.
    window.addEventListener("keydown", onKeyDown, true);
    return () => window.removeEventListener("keydown", onKeyDown, true);
  }, [open]);
}

export function ShortcutHelp({ onClose }: { onClose: () => void }): ReactNode {
  const modifier = useModifierKey();
  const shortcuts = [
    ["Find an object, a page or an action", `${modifier} K`],
    ["Filter the list", "/"],
    ["Close a panel, or leave the editor's text", "Esc"],
    ["Preview, in the editor", `${modifier} Enter`],
    ["Complete, in the editor", "Ctrl Space"],
    ["Next and previous row of a list", "j k"],
    ["Select that row", "x"],
    ["Approve: the preview, then its button", "a"],
    ["Reject, with a reason", "r"],
    ["Show these shortcuts", "?"],
  ];
  return (
    <Modal title="Keyboard shortcuts" onClose={onClose}>
      <dl className="space-y-3">
        {shortcuts.map(([effect, keys]) => (
          <div key={effect} className="flex justify-between gap-4">
            <dt>{effect}</dt>
            <dd>
              <Kbd>{keys}</Kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Modal>
  );
}
