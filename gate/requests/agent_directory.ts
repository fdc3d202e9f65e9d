import { hash } from "node:crypto";
import {
  agentCredentials,
  type AgentIdentity,
  DEFAULT_IDENTITY,
  type NamedAgents,
} from "./credentials.ts";

/**
 * Finds a credential's agent at the same small cost however many agents there are, since that cost
 * falls before any rate limit. It is indexed by hash, so the time taken says nothing of a credential.
 */
export class AgentDirectory {
  readonly #byDigest = new Map<string, AgentIdentity>();
  /** The nonce under which each name was last indexed. */
  readonly #nonces = new Map<string, string>();

  constructor(private readonly agentsKey: Uint8Array, private readonly kind: "token" | "apiKey") {
    this.#index(DEFAULT_IDENTITY);
  }

  /** A revoked agent is still found, so that what it tries is denied under its name. */
  find(agents: NamedAgents, presented: string): AgentIdentity | undefined {
    for (const [name, { nonce }] of agents) {
      if (this.#nonces.get(name) !== nonce) this.#index({ name, nonce });
    }
    const found = this.#byDigest.get(hash("sha256", presented));
    const isCurrent = found && agents.get(found.name)?.nonce === found.nonce;
    return isCurrent || found === DEFAULT_IDENTITY ? found : undefined;
  }

  #index(agent: AgentIdentity): void {
    const digest = hash("sha256", agentCredentials(this.agentsKey, agent)[this.kind]);
    this.#byDigest.getOrInsert(digest, agent);
    this.#nonces.set(agent.name, agent.nonce);
  }
}
