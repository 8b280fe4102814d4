export { SubscriptionPage as default } from "@/components/subscriptions/subscription-page";
