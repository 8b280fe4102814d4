export { NewSubscriptionPage as default } from "@/components/subscription-form/form-page";
