// A real OpenID Connect provider on loopback. It prints its URL, and stops when its input ends.
// Arguments: the console's redirect URL, and the clients' secret.

import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const [redirect, secret] = process.argv.slice(2);
const ROLES = { dee: ["Risk.editor", "Risk.approver"], loans: ["Risk.scorer"] };

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
// Another site than the console's 127.0.0.1, so the browser applies its rules for cookies.
const issuer = `http://localhost:${server.address().port}`;
const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

const provider = new Provider(issuer, {
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  clients: [
    { client_id: "scorewright-console", client_secret: secret, redirect_uris: [redirect] },
    { client_id: "loans", client_secret: secret, grant_types: ["client_credentials"], response_types: [] },
  ],
  pkce: { required: () => true },
  claims: { openid: ["sub"], profile: ["preferred_username", "roles"] },
  conformIdTokenClaims: false,
  findAccount: (_, id) => ({
    accountId: id,
    claims: () => ({ sub: id, preferred_username: `${id}@bank.example`, roles: ROLES[id] }),
  }),
  extraTokenClaims: (_, token) => ({ roles: ROLES[token.clientId] }),
  renderError: (context, error) => void (context.body = error),
  features: {
    devInteractions: { enabled: false }, // its pages load a font from the internet
    clientCredentials: { enabled: true },
    resourceIndicators: {
      getResourceServerInfo: (_, resource) => ({
        scope: "",
        audience: resource.replace("urn:", ""),
        accessTokenFormat: "jwt",
      }),
    },
  },
});

async function logIn(request, response) {
  if (request.method === "GET") {
    response.setHeader("Content-Type", "text/html");
    return response.end('<form method="post"><label>Account <input name="account"></label></form>');
  }
  const accountId = new URLSearchParams(await text(request)).get("account");
  const grant = new provider.Grant({ accountId, clientId: "scorewright-console" });
  grant.addOIDCScope("openid profile");
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  await provider.interactionFinished(request, response, result);
}

const serve = provider.callback();
server.on("request", (request, response) =>
  (request.url.startsWith("/interaction/") ? logIn : serve)(request, response),
);
console.log(issuer);
process.stdin.on("end", process.exit).resume();
