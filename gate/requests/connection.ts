import { DEFAULT_VENUE, VENUE_WORDS } from "../../dsl/ast/venues.ts";
import type { VenueKind } from "../../dsl/mod.ts";
import { type Clock, type Environment, messageOf, sleep } from "../../exchange/mod.ts";
import { latestRules } from "../../recon/book/venues.ts";
import {
  type CoverageState,
  type Journal,
  type RecordOf,
  Routine,
  type Stamper,
} from "../../recon/mod.ts";
import { placeName } from "../verdict/place_name.ts";

const READY_WAIT_MS = 5_000;
/** Starting takes about this many requests, one after another. */
const BOOT_ROUND_TRIPS = 20;
const READY_POLL_MS = 5;
const CONNECT_RETRY_MS = 3_000;

export interface VenueAddress {
  /** Absent for the default venue, as in the log. */
  readonly kind?: RecordOf<"started">["kind"];
  readonly environment: Environment;
  readonly endpoint: string;
  readonly simulator: boolean;
}

export interface ConnectionOptions {
  readonly clock: Clock;
  readonly journal: Journal;
  readonly stamper: Stamper;
  readonly venue: VenueAddress;
  /** Hears of background work that failed. It will be tried again. */
  onTrouble(error: unknown): void;
}

/** The log was written for another account or under another tag secret. Nothing may be added. */
export class WrongAccount extends Error {
  override readonly name = "WrongAccount";

  constructor(cause: string, readonly fix: string, readonly guard = "authorisations") {
    super(cause);
  }
}

export class AnotherAccount extends WrongAccount {}

/** What a server's tie to an exchange account and its tie to a wallet have in common. */
export abstract class Connection<Options extends ConnectionOptions = ConnectionOptions> {
  readonly clock: Clock;
  readonly journal: Journal;
  readonly stamper: Stamper;
  readonly kind: VenueKind;
  readonly rulesVersion: number;
  /** Resolves if the venue turns out to serve another account than the log's. */
  readonly refused: Promise<WrongAccount>;
  connected = false;
  connectFault: string | undefined;
  abstract readonly reconciler: {
    readonly coverage: CoverageState;
    readonly reconciledAt: number | undefined;
  };

  /** Aborted as the server begins to stop, so that calls which only wait are answered. */
  readonly leaving = new AbortController();
  protected readonly stopping: AbortSignal;
  readonly #stopper = new AbortController();
  readonly #connecting: Routine;

  /** Starts connecting. Throws `WrongAccount` for whatever can be told before the venue is asked. */
  constructor(readonly options: Options) {
    requireSameAccount(options);
    this.clock = options.clock;
    this.journal = options.journal;
    this.stamper = options.stamper;
    this.stopping = this.#stopper.signal;
    this.kind = options.venue.kind ?? DEFAULT_VENUE;
    this.rulesVersion = adoptLatestRules(options.journal, this.kind);
    const refusal = Promise.withResolvers<WrongAccount>();
    this.refused = refusal.promise;
    this.#connecting = new Routine(options.clock, () => this.connect(), (error) => {
      if (!this.connected) this.connectFault = messageOf(error);
      if (error instanceof WrongAccount) refusal.resolve(error);
      else options.onTrouble(error);
      return error instanceof WrongAccount ? Infinity : CONNECT_RETRY_MS;
    });
    this.#connecting.nudge();
  }

  /** Whether it is starting or catching up, so that a verdict would be better a moment later. */
  get warming(): boolean {
    if (this.stopping.aborted) return false;
    return this.connected ? this.catchingUp : this.connectFault === undefined;
  }

  /** Waits while it is `warming`, but never for long. */
  warmed(): Promise<void> {
    return this.#whileWarming(() => READY_WAIT_MS);
  }

  /** Like `warmed`, but a venue that answers slowly is given the time that a start takes there. */
  booted(): Promise<void> {
    return this.#whileWarming(() => READY_WAIT_MS + BOOT_ROUND_TRIPS * this.roundTripMs);
  }

  /** How far away the venue is. Zero until that has been measured. */
  get roundTripMs(): number {
    return 0;
  }

  /** Why nothing may be sent now, whatever the mandate says. */
  fault(): string | undefined {
    if (this.stopping.aborted) return "the server is stopping";
    if (this.journal.fault !== undefined) return `the log failed: ${this.journal.fault}`;
    if (this.journal.shortage !== undefined) return this.journal.shortage;
    if (this.connected) return this.venueFault();
    return this.connectFault ?? `bonded has not reached ${VENUE_WORDS[this.kind].peer} yet`;
  }

  /** From now on every request is denied. Those already on their way still get their replies. */
  windDown(): void {
    this.leaving.abort();
    this.#stopper.abort();
  }

  async stop(): Promise<void> {
    this.windDown();
    await Promise.all([this.#connecting.stop(), this.disconnect()]);
    if (this.connected) this.journal.append({ type: "stopped" });
  }

  /** Why the account is not being watched as it should be. */
  abstract get coverageFault(): string | undefined;

  protected abstract get catchingUp(): boolean;

  protected abstract venueFault(): string | undefined;

  /** Tried until it calls `announce`. It gives how long to rest before it is run again. */
  protected abstract connect(): Promise<number>;

  protected abstract disconnect(): Promise<unknown>;

  /** Logs the start, unless the venue's account is not the log's. Gives false if it is too late. */
  protected announce(account: { uid: string; chainId?: string }, now?: () => number): boolean {
    const { journal, stamper, options } = this;
    requireSameAccount(options, account);
    if (this.stopping.aborted) return false;
    if (now !== undefined) journal.now = now;
    journal.append({ type: "started", ...account, ...options.venue, tagKeyId: stamper.keyId });
    this.connected = true;
    this.connectFault = undefined;
    return true;
  }

  async #whileWarming(longestMs: () => number): Promise<void> {
    for (let waitedMs = 0; this.warming && waitedMs < longestMs(); waitedMs += READY_POLL_MS) {
      await sleep(this.clock, READY_POLL_MS, this.stopping);
    }
  }
}

/** The book carries on from where the older rules left it, and a replay changes over at the same record. */
function adoptLatestRules(journal: Journal, venue: VenueKind): number {
  const [logged, { version }] = [journal.book.ledgers[venue].rulesVersion, latestRules(venue)];
  if (logged < version) journal.append({ type: "rules", venue, version });
  if (logged <= version) return version;
  throw new WrongAccount(
    `This log was written under version ${logged} of the rules, and this bonded has ${version}`,
    "Use the release that wrote it, or a later one",
  );
}

function requireSameAccount(
  { journal, stamper, venue }: ConnectionOptions,
  found?: { uid: string; chainId?: string },
): void {
  const { account } = journal.book.authority;
  if (account === undefined) return;
  if (account.tagKeyId !== stamper.keyId) {
    throw new WrongAccount(
      "BONDED_HMAC_SECRET is not the secret that this log was written under",
      "Put the original secret back, or start afresh in another data directory",
    );
  }
  const { uid, chainId } = found ?? account;
  if (placeOf(account) === placeOf(venue) && uid === account.uid && chainId === account.chainId) {
    return;
  }
  const other = chainId === account.chainId ? `account ${uid}` : `the chain ${chainId}`;
  throw new AnotherAccount(
    `This log belongs to account ${account.uid} on ${placeOf(account)}, but the settings lead to ` +
      `${found === undefined ? "" : `${other} on `}${placeOf(venue)}`,
    "Use that account's key and environment, or give this one a data directory of its own",
  );
}

function placeOf(venue: VenueAddress): string {
  return venue.simulator ? `a simulator of ${placeName(venue)}` : placeName(venue);
}
