import * as contract from "@/lib/contract/feeds";
import { route } from "@/lib/http/route";
import { getFeed } from "@/lib/service/feeds";

export const GET = route(contract.getFeed, getFeed);
