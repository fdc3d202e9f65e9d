import type { VenueKind } from "../../dsl/mod.ts";
import type { LogRecord, RecordOf } from "../records/records.ts";
import { Anchors, type AnchorsState } from "./anchors.ts";
import { Authority, type AuthorityState } from "./authority.ts";
import type { Balances } from "./balances.ts";
import { Movements, type MovementsState } from "./movements.ts";
import type { Coverage } from "./trading/coverage.ts";
import type { TradingLedger } from "./trading/history.ts";
import type { Orders } from "./trading/orders.ts";
import {
  type AnyRequest,
  type LedgerRetirement,
  type Ledgers,
  type LedgerStates,
  openLedgers,
  tradingLedger,
} from "./venues.ts";

/** Raise it whenever the shape of the book's state changes: older snapshots are then rebuilt. */
export const BOOK_VERSION = 17;

interface Link {
  clockOffsetMs: number;
  quietUntil: number;
}

export interface BookState {
  readonly anchors: AnchorsState;
  readonly authority: AuthorityState;
  readonly ledgers: LedgerStates;
  readonly link: Link;
  readonly movements: MovementsState;
}

/** Where finished things go, so that the book stays bounded. The book never asks for them back. */
export interface Retirement extends LedgerRetirement {
  ticket(request: AnyRequest): void;
  /** Only an inbox needs these again. */
  paper?(record: RecordOf<"message" | "evidence">): void;
}

const FORGET: Retirement = { ticket() {}, stray() {}, transaction() {} };

/**
 * All that bonded knows, computed from log records and nothing else. A restart, an audit replay and
 * a backtest therefore all run this same fold. Its size is bounded whatever the log's.
 */
export class Book {
  readonly anchors: Anchors;
  readonly authority: Authority;
  readonly ledgers: Ledgers;
  readonly movements: Movements;
  readonly #link: Link;

  constructor(private readonly retire: Retirement = FORGET, state?: BookState) {
    this.anchors = new Anchors(state?.anchors);
    this.authority = new Authority(state?.authority);
    this.ledgers = openLedgers({ authority: this.authority, retire }, state?.ledgers);
    this.movements = new Movements(state?.movements);
    this.#link = state?.link ?? { clockOffsetMs: 0, quietUntil: 0 };
  }

  apply(record: LogRecord): void {
    const at = Date.parse(record.ts);
    this.anchors.apply(record);
    this.authority.apply(record, at);
    this.movements.apply(record);
    // One log has one venue, but until a server has started it is not known which.
    if (record.type === "rules") this.ledgers[record.venue].adoptRules(record);
    else if (this.authority.account !== undefined) this.ledgers[this.venue].apply(record, at);
    else for (const ledger of Object.values(this.ledgers)) ledger.apply(record, at);
    if (record.type === "clock") this.#link.clockOffsetMs = record.offsetMs;
    else if (record.type === "backoff") this.#link.quietUntil = record.until;
    else if (record.type === "message" || record.type === "evidence") this.retire.paper?.(record);
  }

  /** Plain data, for a snapshot. Everything else reads the parts. */
  snapshot(): BookState {
    const states = Object.entries(this.ledgers).map(([kind, { state }]) => [kind, state]);
    const ledgers: LedgerStates = Object.fromEntries(states);
    return {
      anchors: this.anchors.state,
      authority: this.authority.state,
      ledgers,
      link: this.#link,
      movements: this.movements.state,
    };
  }

  get venue(): VenueKind {
    return this.authority.venue;
  }

  get burn(): string | undefined {
    return this.authority.burn;
  }

  get halt(): string | undefined {
    return this.authority.halt;
  }

  get entriesHalt(): string | undefined {
    return this.authority.entriesHalt;
  }

  /** How the venue's clock stands to ours, and until when it has asked for silence. */
  get link(): Readonly<Link> {
    return this.#link;
  }

  get balances(): Balances {
    return this.ledgers[this.venue].balances;
  }

  get trading(): TradingLedger {
    return tradingLedger(this.ledgers, this.venue);
  }

  get orders(): Orders {
    return this.trading.orders;
  }

  get coverage(): Coverage {
    return this.trading.coverage;
  }

  isRevoked(agent: string): boolean {
    return this.authority.isRevoked(agent);
  }

  /** Every order or payment that is held, on its way or live, oldest first. */
  requests(): AnyRequest[] {
    return this.ledgers[this.venue].requests();
  }

  request(seq: number): AnyRequest | undefined {
    return this.ledgers[this.venue].request(seq);
  }
}
