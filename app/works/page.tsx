export { WorkList as default } from "@/components/works/work-list";
