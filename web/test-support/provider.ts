/** A real OpenID Connect provider on loopback. Any password signs in the subject that is typed. */
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "@playwright/test";
import Provider from "oidc-provider";

export const CLIENT = { clientId: "crewroom", clientSecret: "a secret: with +/= in it" };
export const PUBLIC_CLIENT = { clientId: "public" };

interface Profile {
  name: string;
  email: string;
  email_verified: boolean;
}

export async function startProvider(site: string) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  // To a browser this is another site than 127.0.0.1, as a real provider would be.
  const issuer = `http://localhost:${(server.address() as AddressInfo).port}`;
  const profiles: Record<string, Profile> = {};
  const redirect_uris = [`${site}/sso/callback`];
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const published = { keys: undefined as object[] | undefined };
  const provider = new Provider(issuer, {
    clients: [
      { client_id: CLIENT.clientId, client_secret: CLIENT.clientSecret, redirect_uris },
      { client_id: PUBLIC_CLIENT.clientId, token_endpoint_auth_method: "none", redirect_uris },
    ],
    pkce: { required: () => true },
    claims: { profile: ["name"], email: ["email", "email_verified"] },
    findAccount: (_: unknown, sub: string) => ({
      accountId: sub,
      claims: () => ({ sub, ...profiles[sub] }),
    }),
    jwks: { keys: [{ ...privateKey.export({ format: "jwk" }), kid: "key" }] },
    cookies: { keys: [randomUUID()] },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
  });
  const answer = provider.callback();
  server.on("request", (request, response) => {
    // Its sample pages would fetch a font from another host.
    response.setHeader("Content-Security-Policy", "default-src 'self' 'unsafe-inline'");
    if (request.url !== "/jwks" || !published.keys) return void answer(request, response);
    response.setHeader("Content-Type", "application/json").end(JSON.stringify(published));
  });
  return {
    issuer,
    profiles,
    /** From now on its tokens do not match the key that it publishes. */
    publishAnotherKey() {
      const { publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
      published.keys = [{ ...publicKey.export({ format: "jwk" }), kid: "key" }];
    },
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}

export async function signInAtProvider(page: Page, subject: string) {
  await page.getByPlaceholder("Enter any login").fill(subject);
  await page.getByPlaceholder("and password").fill("any");
  await page.getByRole("button", { name: "Sign-in" }).click();
  await page.getByRole("button", { name: "Continue" }).click();
}
