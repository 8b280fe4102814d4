// The X.509 library needs this loaded before itself.
import "reflect-metadata";
import { generateKeyPairSync, KeyObject, type webcrypto } from "node:crypto";
import * as x509 from "@peculiar/x509";

/** As PEM. */
export interface ServingIdentity {
  ca: string;
  certificate: string;
  key: string;
}

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const DAY_MS = 86_400_000;

/** A certificate for loopback. Its authority's key is dropped, so it can never sign another. */
export async function createServingIdentity(): Promise<ServingIdentity> {
  const [authorityKeys, keys] = await Promise.all([createKeys(), createKeys()]);
  const terms = {
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + 3650 * DAY_MS),
    signingAlgorithm: ALGORITHM,
  };
  const authority = await x509.X509CertificateGenerator.createSelfSigned({
    ...terms,
    name: "CN=Berth sandbox authority",
    keys: authorityKeys,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(authorityKeys.publicKey),
    ],
  });
  const certificate = await x509.X509CertificateGenerator.create({
    ...terms,
    subject: "CN=Berth sandbox",
    issuer: authority.subject,
    publicKey: keys.publicKey,
    signingKey: authorityKeys.privateKey,
    extensions: [
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension([
        { type: "ip", value: "127.0.0.1" },
        { type: "dns", value: "localhost" },
      ]),
      await x509.AuthorityKeyIdentifierExtension.create(authorityKeys.publicKey),
    ],
  });
  return {
    ca: `${authority.toString("pem")}\n`,
    certificate: `${certificate.toString("pem")}\n`,
    key: toPem(KeyObject.from(keys.privateKey as webcrypto.CryptoKey)),
  };
}

/** A key that signs service account tokens. */
export function createSigningKey(): string {
  return toPem(generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey);
}

function createKeys(): Promise<CryptoKeyPair> {
  return crypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
}

function toPem(key: KeyObject): string {
  return key.export({ type: "sec1", format: "pem" }).toString();
}
