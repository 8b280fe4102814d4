export { WorkPage as default } from "@/components/works/work-page";
