import type { Decimal } from "../../../exchange/mod.ts";
import type { PositionSide } from "../../../exchange/values/order.ts";
import type { RecordOf } from "../../records/records.ts";

/** What happened to one agent's holding of one asset. `at` may be long before its record. */
export interface LotEvent {
  readonly agent: string;
  readonly asset: string;
  /** Only on a contract. A short's quantities and dollars are negative. */
  readonly side?: PositionSide;
  readonly at: number;
}

export type Trade =
  & Pick<RecordOf<"fill">, "symbol" | "base" | "orderId" | "usd" | "feeUsd">
  & {
    readonly tradeId?: string;
    /** It is a further part of a fill that has been told of. */
    readonly isRest?: boolean;
  };

/** A trade's fee, or one of the exchange's kinds of income. */
export type Charge = "fee" | RecordOf<"income">["kind"];

/**
 * Hears how the agents' gains come about, while a log is folded. The book forgets what is older
 * than its longest window, so a report of any period is put together from these.
 */
export interface LotWatcher {
  /** Comes before what the fill does to the lots. */
  traded(agent: string, fill: Trade, at: number, side?: PositionSide): void;
  /** A lot's gain is its quantities at the day's price, less the dollars paid into it. */
  moved(event: LotEvent & { readonly quantity: Decimal; readonly paid: Decimal }): void;
  closed(event: LotEvent & Readonly<Record<"quantity" | "cost" | "proceeds", Decimal>>): void;
  /** A fee that is a loss at once, and no part of any cost. Funding that is received is negative. */
  charged(event: LotEvent & { readonly usd: Decimal; readonly kind: Charge }): void;
  priced(asset: string, usd: Decimal, at: number): void;
  /** From then on its quantities and prices are in another unit. */
  rescaled(asset: string, at: number): void;
}
