export { GroupPage as default } from "@/components/nodes/group-page";
