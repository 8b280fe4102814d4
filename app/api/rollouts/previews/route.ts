import * as contract from "@/lib/contract/rollout-orders";
import { route } from "@/lib/http/route";
import { previewOrders } from "@/lib/service/rollout-orders";

export const POST = route(contract.previewOrders, previewOrders);
