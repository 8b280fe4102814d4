export { ArchitecturesPage as default } from "@/components/architectures/architectures-page";
