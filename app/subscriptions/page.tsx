export { SubscriptionList as default } from "@/components/subscriptions/subscription-list";
