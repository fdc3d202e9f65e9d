import type { Decimal } from "../../../exchange/mod.ts";
import type { PositionSide } from "../../../exchange/values/order.ts";
import type { RecordOf } from "../../records/records.ts";

/** Beyond this many, the earliest stay the owner's for good. */
export const REMEMBERED_UNCLAIMED = 2_000;

/** A fill that was no agent's when it was booked. A lost order may turn out to have made it. */
export interface UnclaimedFill extends
  Pick<
    RecordOf<"fill">,
    "symbol" | "orderId" | "side" | "price" | "quantity" | "mark" | "feeUsd" | "usd" | "at"
  > {
  /** What it added to the owner's share on its own side. */
  readonly opened: Decimal;
  /** What it took from the owner's share on the other side, and how large that was before. */
  readonly closed: Decimal;
  readonly ownersBefore: Decimal;
  /** The agent whose position it closed beyond that, and for how much of it that has paid the fee. */
  readonly payer?: string;
  readonly paidFor: Decimal;
  /** If the exchange forced it: when, by the exchange's own date. */
  readonly forcedAt?: number;
}

export interface Unclaimed {
  fills: UnclaimedFill[];
  /** Funding and liquidation fees, which a fill that is found later may show to be another's. */
  income: Income[];
}

export interface Income
  extends Pick<RecordOf<"income">, "seq" | "name" | "kind" | "asset" | "amount" | "at"> {
  readonly symbol: string;
  /** What of it an agent has paid or received. */
  booked?: IncomeShare;
}

export interface IncomeShare {
  readonly agent: string;
  readonly side?: PositionSide;
  readonly amount: Decimal;
}

/** What a fill that was taken back has realised for its agent. */
export interface Claim {
  readonly agent: string;
  readonly fill: UnclaimedFill;
  readonly gain: Decimal;
}
