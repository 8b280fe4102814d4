import * as contract from "@/lib/contract/feeds";
import { route } from "@/lib/http/route";
import { getSource } from "@/lib/service/feeds";

export const GET = route(contract.getSource, getSource);
