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
  readonly #indexed = new Map<string, { nonce: string; digest: string }>();

  constructor(private readonly agentsKey: Uint8Array, private readonly kind: "token" | "apiKey") {
    this.#byDigest.set(this.#digestOf(DEFAULT_IDENTITY), DEFAULT_IDENTITY);
  }

  /** A revoked agent is still found, so that what it tries is denied under its name. */
  find(agents: NamedAgents, presented: string): AgentIdentity | undefined {
    for (const [name, { nonce }] of agents) {
      if (this.#indexed.get(name)?.nonce !== nonce) this.#index({ name, nonce });
    }
    const found = this.#byDigest.get(hash("sha256", presented));
    const isCurrent = found && agents.get(found.name)?.nonce === found.nonce;
    return isCurrent || found === DEFAULT_IDENTITY ? found : undefined;
  }

  #index(agent: AgentIdentity): void {
    const [digest, old] = [this.#digestOf(agent), this.#indexed.get(agent.name)?.digest ?? ""];
    if (this.#byDigest.get(old) !== DEFAULT_IDENTITY) this.#byDigest.delete(old);
    this.#byDigest.getOrInsert(digest, agent);
    this.#indexed.set(agent.name, { nonce: agent.nonce, digest });
  }

  #digestOf(agent: AgentIdentity): string {
    return hash("sha256", agentCredentials(this.agentsKey, agent)[this.kind]);
  }
}
