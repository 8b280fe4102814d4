import type { Login } from "@/lib/model/chart";
import { digest, keyedDigest } from "@/lib/model/digest";
import type { HubState } from "@/lib/model/hub-state";
import type { ImageLocation, Inspection } from "@/lib/model/image";
import { RESERVED_NAMESPACE } from "@/lib/model/labels";
import { type ImageInspection, imageInspections } from "@/lib/model/resources";
import { hubKey } from "@/lib/model/sealed";

/** What a plan needs to know of an image. It holds logins, so it is never stored or shown. */
export interface ImageQuestion {
  /** Of the ImageInspection that answers it. */
  name: string;
  image: string;
  location: ImageLocation;
  logins: Login[];
}

/** The logins go into the name, so what one app's credentials have read answers for no other. */
export function questionOf(state: HubState, asked: Omit<ImageQuestion, "name">): ImageQuestion {
  const hash =
    asked.logins.length > 0 ? keyedDigest(hubKey(state.secrets), asked) : digest(asked, 32);
  return { ...asked, name: `image-${hash}` };
}

export function answerTo({ name, image }: ImageQuestion, result: Inspection): ImageInspection {
  const { apiVersion, kind } = imageInspections;
  const metadata = { namespace: RESERVED_NAMESPACE, name };
  return { apiVersion, kind, metadata, spec: { image, ...result } };
}
