export { RuleList as default } from "@/components/rules/rule-list";
