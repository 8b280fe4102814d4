import { CornerDownLeft, PanelTop } from "lucide-react";
import { uniqueBy } from "@/lib/model/collections";
import type { Target } from "./target";

const PLACES = "main :is([data-actions], [aria-label=Selection]) :is(a, button), main nav a";
const OFF = ":disabled, [aria-disabled=true], [aria-current=page]";

/**
 * The buttons and tabs of the page, read from the page itself. So no page has to list its actions
 * twice, and what the user may not do is left out.
 */
export function pageActions(): Target[] {
  if (document.querySelector("[role=dialog]")) return [];
  const targets = [...document.querySelectorAll<HTMLElement>(PLACES)]
    .filter((control) => !control.matches(OFF))
    .map((control): Target => {
      const isTab = control.closest("nav") !== null;
      return {
        label: (control.ariaLabel ?? control.textContent).trim(),
        icon: isTab ? PanelTop : CornerDownLeft,
        detail: isTab ? "Tab" : undefined,
        onlyInFull: control.hasAttribute("data-unconfirmed"),
        run: () => press(control),
      };
    });
  return uniqueBy(targets, ({ label }) => label).filter(({ label }) => label);
}

function press(control: HTMLElement): void {
  control.focus();
  // A menu opens at a key or a pointer going down, not at a click.
  if (control.ariaHasPopup === "menu")
    control.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  else control.click();
}
