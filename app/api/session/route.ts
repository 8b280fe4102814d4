import * as contract from "@/lib/contract/session";
import { route } from "@/lib/http/route";
import { getSession } from "@/lib/service/session";

export const GET = route(contract.getSession, getSession);
