export { OverrideList as default } from "@/components/overrides/override-list";
