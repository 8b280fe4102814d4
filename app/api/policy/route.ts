import * as contract from "@/lib/contract/session";
import { route } from "@/lib/http/route";
import { setPolicy } from "@/lib/service/session";

export const POST = route(contract.setPolicy, setPolicy);
