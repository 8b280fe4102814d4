import * as contract from "@/lib/contract/revisions";
import { route } from "@/lib/http/route";
import { compareRevisions } from "@/lib/service/revisions";

export const GET = route(contract.compareRevisions, compareRevisions);
