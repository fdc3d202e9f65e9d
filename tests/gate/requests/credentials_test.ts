import assert from "node:assert/strict";
import { AgentDirectory } from "../../../gate/requests/agent_directory.ts";
import {
  agentCredentials,
  DEFAULT_IDENTITY,
  sameSecret,
} from "../../../gate/requests/credentials.ts";

const KEY = new Uint8Array(32).fill(7);
const ALPHA = { name: "alpha", nonce: "n1" };
const AGENTS = new Map([["alpha", { nonce: "n1" }], ["gone", { nonce: "n2", revokedAt: 1 }]]);

Deno.test("credentials look like Binance's, and differ by key, name, nonce and kind", () => {
  const { apiKey, secretKey } = agentCredentials(KEY, ALPHA);
  assert.match(`${apiKey} ${secretKey}`, /^[A-Za-z0-9]{64} [A-Za-z0-9]{64}$/);
  const all = [
    agentCredentials(KEY, ALPHA),
    agentCredentials(new Uint8Array(32), ALPHA),
    agentCredentials(KEY, { name: "alpha", nonce: "n2" }),
    agentCredentials(KEY, { name: "alphan", nonce: "1" }),
  ].flatMap(Object.values).map((secret) =>
    secret.replace(/^bonded_|^-----BEGIN.*\n.{22}/, "").slice(0, 16)
  );
  assert.equal(new Set(all).size, 16);
});

Deno.test("a token or an API key identifies its agent, also the default or a revoked one", () => {
  for (const agent of [ALPHA, DEFAULT_IDENTITY, { name: "gone", nonce: "n2" }]) {
    const { token, apiKey } = agentCredentials(KEY, agent);
    assert.deepEqual(new AgentDirectory(KEY, "token").find(AGENTS, token), agent);
    assert.deepEqual(new AgentDirectory(KEY, "apiKey").find(AGENTS, apiKey), agent);
  }
});

Deno.test("an earlier nonce's token, another kind of secret or a near miss identifies nobody", () => {
  const { token, apiKey, secretKey } = agentCredentials(KEY, ALPHA);
  const earlier = agentCredentials(KEY, { name: "alpha", nonce: "n0" }).token;
  for (const presented of [earlier, apiKey, secretKey, token.slice(0, -1), `${token}x`, ""]) {
    assert.equal(new AgentDirectory(KEY, "token").find(AGENTS, presented), undefined);
  }
});

Deno.test("secrets of any length compare without an error", () => {
  assert.deepEqual(["abc", "abd", "", "é"].map((text) => sameSecret(text, "abc")), [
    true,
    false,
    false,
    false,
  ]);
});
