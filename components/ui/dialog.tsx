import clsx from "clsx";
import { X } from "lucide-react";
import { Dialog } from "radix-ui";
import { type ReactNode, useRef } from "react";
import { IconButton } from "./button";
import { Scroller } from "./page";

interface OverlayProps {
  onClose: () => void;
  className: string;
  children: ReactNode;
}

export const CENTERED = "inset-x-4 top-[14vh] mx-auto max-h-[76vh] animate-appear floating";

/** A table's filter may be far down, and is not what a dialog asks for. */
const FIRST_FIELD = "input:not([type=checkbox], [type=search]), textarea";

/** When one dialog takes the place of another, the focus is nowhere, and the first one's opener is meant. */
let lastOpener: Element | null = null;

function currentOpener(): Element | null {
  if (document.activeElement !== document.body) lastOpener = document.activeElement;
  return lastOpener;
}

/** Open for as long as it is rendered. Escape closes it, and the focus returns to where it was. */
export function Overlay({ onClose, className, children }: OverlayProps): ReactNode {
  const opener = useRef<Element>(null);
  const content = useRef<HTMLDivElement>(null);

  function enter(event: Event): void {
    event.preventDefault();
    opener.current = currentOpener();
    (content.current?.querySelector<HTMLElement>(FIRST_FIELD) ?? content.current)?.focus();
  }

  function leave(event: Event): void {
    event.preventDefault();
    if (opener.current instanceof HTMLElement) opener.current.focus();
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-50 animate-appear bg-scrim" />
        <Dialog.Content
          ref={content}
          aria-describedby={undefined}
          onOpenAutoFocus={enter}
          onCloseAutoFocus={leave}
          className={clsx("fixed z-50 flex flex-col overflow-hidden outline-none", className)}
        >
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

interface DialogProps {
  title: string;
  onClose: () => void;
  footer?: ReactNode;
  children: ReactNode;
}

function Titled({ title, onClose, footer, children }: DialogProps): ReactNode {
  return (
    <>
      <div className="flex min-h-14 shrink-0 items-center gap-3 border-b gutter py-2">
        <Dialog.Title className="flex-1 text-base font-strong wrap-anywhere">{title}</Dialog.Title>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </div>
      <Scroller className="basis-auto gutter py-5">{children}</Scroller>
      {footer}
    </>
  );
}

/** Slides in from the side, and leaves the page in view. */
export function Panel({ wide, ...props }: DialogProps & { wide?: boolean }): ReactNode {
  const style = "inset-y-0 right-0 w-full animate-slide border-l border-edge bg-canvas";
  return (
    <Overlay onClose={props.onClose} className={clsx(style, wide ? "max-w-6xl" : "max-w-2xl")}>
      <Titled {...props} />
    </Overlay>
  );
}

export function Modal(props: DialogProps): ReactNode {
  return (
    <Overlay onClose={props.onClose} className={clsx(CENTERED, "max-w-md")}>
      <Titled {...props} />
    </Overlay>
  );
}
