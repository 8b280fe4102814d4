export { OverridePage as default } from "@/components/overrides/override-page";
