import * as contract from "@/lib/contract/subscriptions";
import { route } from "@/lib/http/route";
import { getDelivered } from "@/lib/service/subscriptions";

export const GET = route(contract.getDelivered, getDelivered);
