export { TesterPage as default } from "@/components/rules/tester-page";
