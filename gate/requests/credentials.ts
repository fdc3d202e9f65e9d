import { Buffer } from "node:buffer";
import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { DEFAULT_AGENT } from "../../recon/book/authority.ts";

const TOKEN_PREFIX = "bonded_";
const TOKEN_CHARACTERS = 48;
const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
/** What comes before an Ed25519 seed in PKCS #8 (RFC 8410, section 7). */
const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

/** The nonce is logged when the agent is added, so adding a name again changes its credentials. */
export interface AgentIdentity {
  readonly name: string;
  readonly nonce: string;
}

/** They work only against bonded. All but the token look like Binance's, for bots that check. */
export interface AgentCredentials {
  readonly token: string;
  readonly apiKey: string;
  readonly secretKey: string;
  /** Ed25519, in PEM form. A bot may sign with it in place of the secret key. */
  readonly privateKey: string;
}

/** The book's agents by name, revoked ones included. */
export type NamedAgents = ReadonlyMap<string, { readonly nonce: string }>;

export const DEFAULT_IDENTITY: AgentIdentity = { name: DEFAULT_AGENT, nonce: "" };

/** Derived afresh each time, so there is no store of tokens to leak or to lose. */
export function agentCredentials(agentsKey: Uint8Array, agent: AgentIdentity): AgentCredentials {
  return {
    token: derive(agentsKey, agent, "token"),
    apiKey: derive(agentsKey, agent, "apiKey"),
    secretKey: derive(agentsKey, agent, "secretKey"),
    privateKey: derive(agentsKey, agent, "privateKey"),
  };
}

/** Compares in constant time. Hashing first hides the expected length as well. */
export function sameSecret(presented: string, expected: string): boolean {
  const digest = (text: string): Uint8Array => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(presented), digest(expected));
}

function derive(key: Uint8Array, agent: AgentIdentity, kind: keyof AgentCredentials): string {
  const subject = JSON.stringify(["bonded agent credential 1", kind, agent.name, agent.nonce]);
  const bytes = createHmac("sha512", key).update(subject).digest();
  if (kind === "privateKey") {
    const encoded = Buffer.concat([PKCS8_PREFIX, bytes.subarray(0, 32)]).toString("base64");
    return `-----BEGIN PRIVATE KEY-----\n${encoded}\n-----END PRIVATE KEY-----\n`;
  }
  // The remainder is slightly uneven, which still leaves over 5.6 bits in each character.
  const text = Array.from(bytes, (byte) => ALPHABET[byte % ALPHABET.length]).join("");
  return kind === "token" ? TOKEN_PREFIX + text.slice(0, TOKEN_CHARACTERS) : text;
}
