import * as contract from "@/lib/contract/changes";
import { route } from "@/lib/http/route";
import { previewChange } from "@/lib/service/changes";

export const POST = route(contract.previewChange, previewChange);
