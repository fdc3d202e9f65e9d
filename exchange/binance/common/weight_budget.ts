import type { Pace } from "../../ports/exchange.ts";
import { type RateLimit, windowMs, windowName } from "./rate_limit.ts";

/** Shares of each limit. */
const OWN_SHARE = 0.5;
const RELAY_SHARE = 0.3;
/** Counting other programs on this IP address too. The rest is for probes, writes and restarts. */
const ADDRESS_SHARE = 0.9;
/** What leisurely reads leave to prompt ones: a steady flow over the window, and a burst. */
const MIN_PROMPT_FLOW_SHARE = 0.25;
const PROMPT_BURST_SHARE = 0.05;
const NONE_USED = { prompt: 0, leisurely: 0, relay: 0, settings: 0, address: 0 };

/**
 * `prices` and `settings` are few and must never wait for other reads, so only the address's share
 * binds them. `settings` come with entries, and take nothing from the reads that audit those.
 */
export type Spender = Pace | "relay" | "prices" | "settings";
type ReplyHeaders = Readonly<Record<string, string>>;

/** Shares out Binance's request weight. Every time in it is exchange time. */
export class WeightBudget {
  #meters: Meter[];

  constructor(private readonly now: () => number, weightPerMinute: number) {
    this.#meters = [new Meter({ interval: "MINUTE", intervalNum: 1, limit: weightPerMinute })];
  }

  /** Takes the limits that the exchange states, keeping what has been counted against them. */
  adopt(limits: readonly RateLimit[]): void {
    if (limits.length === 0) return;
    this.#meters = limits.map((limit) => {
      const fresh = new Meter(limit);
      const meter = this.#meters.find(({ header }) => header === fresh.header) ?? fresh;
      meter.limit = limit.limit;
      return meter;
    });
  }

  /** Spends the weight if every window has room for it. */
  trySpend(spender: Spender, weight: number): boolean {
    const full = this.#current().find((meter) => !meter.admits(spender, weight));
    if (full === undefined) this.spend(spender, weight);
    else if (spender === "prompt") full.promptWaited = true;
    return full === undefined;
  }

  /** Until every window that has no room for that weight has ended. */
  waitMs(spender: Spender, weight: number): number {
    const full = this.#current().filter((meter) => !meter.admits(spender, weight));
    return Math.max(0, ...full.map((meter) => meter.endsAt - this.now()));
  }

  spend(spender: Spender, weight: number): void {
    for (const { used } of this.#current()) {
      used[spender === "prices" ? "prompt" : spender] += weight;
      used.address += weight;
    }
  }

  /** Takes in the exchange's own count, unless it may belong to a window that has ended. */
  hear(headers: ReplyHeaders, sentAt: number): void {
    for (const meter of this.#current()) {
      if (sentAt >= meter.startedAt) meter.hear(headers);
    }
  }

  /** After a start or a jump of the clock, the weight already used may have been bonded's own. */
  inherit(headers: ReplyHeaders): void {
    for (const meter of this.#current()) meter.inherit(headers);
  }

  #current(): Meter[] {
    const now = this.now();
    for (const meter of this.#meters) meter.advanceTo(now);
    return this.#meters;
  }
}

/** One limit, counted over fixed windows that are aligned to the clock. */
class Meter {
  readonly header: string;
  readonly #lengthMs: number;
  limit: number;
  startedAt = 0;
  used = { ...NONE_USED };
  promptWaited = false;
  #shareLeft = 1;
  #promptLastWindow = 0;
  #settingsLastWindow = 0;

  constructor(stated: RateLimit) {
    this.header = `x-mbx-used-weight-${windowName(stated)}`;
    this.#lengthMs = windowMs(stated);
    this.limit = stated.limit;
  }

  get endsAt(): number {
    return this.startedAt + this.#lengthMs;
  }

  advanceTo(now: number): void {
    const elapsedMs = now % this.#lengthMs;
    this.#shareLeft = 1 - elapsedMs / this.#lengthMs;
    if (now - elapsedMs === this.startedAt) return;
    this.startedAt = now - elapsedMs;
    // If prompt reads had to wait, what they used understates what they need.
    this.#promptLastWindow = this.promptWaited ? this.limit * OWN_SHARE : this.used.prompt;
    this.#settingsLastWindow = this.used.settings;
    this.promptWaited = false;
    this.used = { ...NONE_USED };
  }

  admits(spender: Spender, weight: number): boolean {
    const addressRoom = this.limit * ADDRESS_SHARE - this.used.address;
    if (spender === "prices" || spender === "settings") return weight <= addressRoom;
    const ownRoom = this.#ownRoom();
    if (spender === "relay") {
      const relayRoom = this.limit * RELAY_SHARE - this.used.relay;
      const kept = Math.max(ownRoom, 0) +
        Math.max(this.#settingsLastWindow - this.used.settings, 0);
      return weight <= Math.min(relayRoom, addressRoom - kept);
    }
    const reserve = spender === "leisurely" ? this.#promptReserve() : 0;
    return weight + reserve <= Math.min(ownRoom, addressRoom);
  }

  hear(headers: ReplyHeaders): void {
    const stated = Number(headers[this.header]);
    if (stated > this.used.address) this.used.address = stated;
  }

  /** Counted as leisurely, and no further than those reads may go, so that a start never waits. */
  inherit(headers: ReplyHeaders): void {
    this.hear(headers);
    const { prompt, leisurely, relay, settings, address } = this.used;
    const unexplained = address - prompt - leisurely - relay - settings;
    const room = this.#ownRoom() - this.#promptReserve();
    this.used.leisurely += Math.max(0, Math.min(unexplained, room));
  }

  #ownRoom(): number {
    return this.limit * OWN_SHARE - this.used.prompt - this.used.leisurely;
  }

  /** What prompt reads may still need in this window. It shrinks as the window runs out. */
  #promptReserve(): number {
    const flow = Math.max(this.limit * MIN_PROMPT_FLOW_SHARE, this.#promptLastWindow);
    return flow * this.#shareLeft + this.limit * PROMPT_BURST_SHARE;
  }
}
