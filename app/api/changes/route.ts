import * as contract from "@/lib/contract/changes";
import { route } from "@/lib/http/route";
import { commitChange } from "@/lib/service/changes";

export const POST = route(contract.commitChange, commitChange);
