export { GroupList as default } from "@/components/nodes/group-list";
