// The X.509 library needs this loaded before itself.
import "reflect-metadata";
import { KeyObject, type webcrypto } from "node:crypto";
import { isIP } from "node:net";
import * as x509 from "@peculiar/x509";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const DAY_MS = 86_400_000;

/** A certificate authority whose key never leaves this process. All texts are PEM. */
export interface Authority {
  ca: string;
  issue(hosts: string[], lifeMs?: number): Promise<{ cert: string; key: string }>;
}

/** It starts a day early, for peers whose clocks are behind. */
function termsFor(lifeMs = 3650 * DAY_MS): {
  notBefore: Date;
  notAfter: Date;
  signingAlgorithm: typeof ALGORITHM;
} {
  return {
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + lifeMs),
    signingAlgorithm: ALGORITHM,
  };
}

export async function createAuthority(name: string): Promise<Authority> {
  const own = await createKeys();
  const authority = await x509.X509CertificateGenerator.createSelfSigned({
    ...termsFor(),
    name: `CN=${name} authority`,
    keys: own,
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(own.publicKey),
    ],
  });
  const issue: Authority["issue"] = async (hosts, lifeMs) => {
    const keys = await createKeys();
    const certificate = await x509.X509CertificateGenerator.create({
      ...termsFor(lifeMs),
      subject: `CN=${name}`,
      issuer: authority.subject,
      publicKey: keys.publicKey,
      signingKey: own.privateKey,
      extensions: [
        new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
        new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
        new x509.SubjectAlternativeNameExtension(
          hosts.map((value) => ({ type: isIP(value) ? "ip" : "dns", value }) as const),
        ),
        await x509.AuthorityKeyIdentifierExtension.create(own.publicKey),
      ],
    });
    const key = KeyObject.from(keys.privateKey as webcrypto.CryptoKey);
    return {
      cert: `${certificate.toString("pem")}\n`,
      key: key.export({ type: "sec1", format: "pem" }).toString(),
    };
  };
  return { ca: `${authority.toString("pem")}\n`, issue };
}

function createKeys(): Promise<CryptoKeyPair> {
  return crypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
}
