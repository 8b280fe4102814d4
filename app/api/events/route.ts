import { eventRoute } from "@/lib/http/event-stream";
import { watchTopics } from "@/lib/service/events";

export const GET = eventRoute(watchTopics);
