export { FeedList as default } from "@/components/feeds/feed-list";
