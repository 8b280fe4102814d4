export { ApprovalPage as default } from "@/components/approvals/approval-page";
