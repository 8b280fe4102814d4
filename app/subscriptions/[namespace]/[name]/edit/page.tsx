export { EditSubscriptionPage as default } from "@/components/subscription-form/form-page";
