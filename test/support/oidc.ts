import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

export const CLIENT = { id: "berth", secret: "a secret of the test's own" };

const LOGIN_FORM = `<!doctype html><title>Provider</title><link rel="icon" href="data:,">
<form method="post"><input name="login" aria-label="Login"><button>Continue</button></form>`;

/** A real OpenID provider on loopback, which takes anybody's word for who they are. `people` has each login's claims. */
export async function serveOidc(people: Record<string, object>) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  /** Separate, since a console learns its port only after it has been told of the issuer. */
  function register(...consoles: string[]) {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const redirect_uris = consoles.map((url) => `${url}/auth/callback`);
    const provider = new Provider(issuer, {
      clients: [{ client_id: CLIENT.id, client_secret: CLIENT.secret, redirect_uris }],
      jwks: { keys: [privateKey.export({ format: "jwk" })] },
      cookies: { keys: ["test"] },
      pkce: { required: () => true },
      claims: { email: ["email", "email_verified"], profile: ["groups"] },
      // Its own pages load fonts from another host.
      features: { devInteractions: { enabled: false } },
      renderError: (context, out) => void (context.body = JSON.stringify(out)),
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
    });
    const handle = provider.callback();
    server.on("request", async (request, response) => {
      if (!request.url.startsWith("/interaction/")) return handle(request, response);
      if (request.method === "GET")
        return response.setHeader("content-type", "text/html").end(LOGIN_FORM);
      const accountId = new URLSearchParams(await text(request)).get("login");
      if (!people[accountId])
        return provider.interactionFinished(request, response, { error: "access_denied" });
      const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
      grant.addOIDCScope("openid email profile");
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      await provider.interactionFinished(request, response, result);
    });
  }

  function close() {
    server.close();
    server.closeAllConnections();
  }
  return { issuer, register, close };
}
