export { FeedPage as default } from "@/components/feeds/feed-page";
