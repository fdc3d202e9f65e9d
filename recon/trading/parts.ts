import type { Clock, Exchange, Fill } from "../../exchange/mod.ts";
import type { Pace } from "../../exchange/ports/exchange.ts";
import { Decimal } from "../../exchange/values/decimal.ts";
import type { TrackedOrder } from "../book/trading/order_request.ts";
import type { Journal } from "../journal/journal.ts";
import type { Entry, RecordOf } from "../records/records.ts";
import type { Market } from "./market/market.ts";
import type { OrderIntake } from "./intake.ts";

/** How far the exchange's history is allowed to trail its engine. Binance documents no bound. */
export const HISTORY_LAG_MS = 60_000;
/** How long a lookup may still answer "no such order" for one that was just placed. */
export const LOOKUP_LAG_MS = 5_000;

/** Time for the stream to bring what is missing before it is asked for. */
export const STREAM_GRACE_MS = 250;
/** Falls, or conversions of one coin, halt nothing while they add up to less than this in a day. */
export const SMALL_USD = Decimal.of(10);
const RETRY_MS = 2_000;

export type CoverageState = RecordOf<"coverage">["state"];

/** What every part of the reconciler works with. */
export interface Parts {
  readonly clock: Clock;
  readonly exchange: Exchange;
  readonly intake: OrderIntake;
  readonly journal: Journal;
  readonly market: Market;
  readonly canBeWiped: boolean;
  /** Reads and judges a symbol's history, where that does not go by order id. Gives the cursor. */
  readHistory?(symbol: string, pace: Pace): Promise<string>;
  /** Where fills must be booked in the exchange's order: those before these that the book lacks. */
  earlierFills?(fetched: readonly Fill[]): Promise<Fill[]>;
  /** Where an order can live on as another: looks for that, once the exchange has forgotten the first. */
  findSuccessor?(forgotten: TrackedOrder): Promise<void>;
  /** The records that must go before a count of the balances. */
  countPositions?(at: number): Promise<Entry[]>;
  readonly stopping: AbortSignal;
  /** Hears of background work that failed. It will be tried again. */
  onTrouble(error: unknown): void;
}

/** What a routine does after a failure. */
export function retrying(parts: Pick<Parts, "onTrouble">): (error: unknown) => number {
  return (error) => {
    parts.onTrouble(error);
    return RETRY_MS;
  };
}
