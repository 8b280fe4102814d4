import { lazyPanel } from "@/components/ui/lazy";

export const PolicyPanel = lazyPanel(async () => (await import("./policy-editor")).PolicyEditor);
