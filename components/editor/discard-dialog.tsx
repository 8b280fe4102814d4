import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Modal } from "@/components/ui/dialog";
import { ActionBar } from "@/components/ui/page";

interface DiscardDialogProps {
  title: string;
  onDiscard: () => void;
  onClose: () => void;
}

export function DiscardDialog({ title, onDiscard, onClose }: DiscardDialogProps): ReactNode {
  function discard(): void {
    onDiscard();
    onClose();
  }
  const footer = (
    <ActionBar>
      <Button onClick={onClose}>Keep it</Button>
      <Button variant="danger" onClick={discard}>
        Discard the text
      </Button>
    </ActionBar>
  );
  return (
    <Modal title={title} onClose={onClose} footer={footer}>
      <p>What you typed in it has not been applied, and is kept nowhere else.</p>
    </Modal>
  );
}
