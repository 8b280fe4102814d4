import * as contract from "@/lib/contract/revisions";
import { route } from "@/lib/http/route";
import { listRevisions } from "@/lib/service/revisions";

export const GET = route(contract.listRevisions, listRevisions);
