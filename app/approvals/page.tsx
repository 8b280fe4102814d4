export { ApprovalList as default } from "@/components/approvals/approval-list";
