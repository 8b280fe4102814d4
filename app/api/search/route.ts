import * as contract from "@/lib/contract/search";
import { route } from "@/lib/http/route";
import { search } from "@/lib/service/search";

export const GET = route(contract.search, search);
