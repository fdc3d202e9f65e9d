import * as z from "zod";
import type { Decimal } from "../../exchange/mod.ts";
import type { Bracket, MarginSetting } from "../../exchange/values/contract.ts";
import { decimalSchema as decimal } from "../../exchange/values/decimal_schema.ts";
import type { PositionSide, Terms } from "../../exchange/values/order.ts";
import type { FuturesHistory } from "../../recon/book/futures/history.ts";
import { observedSchema } from "../trading/observed.ts";
import type { Derived, ProposedOrder, ValuedOrder } from "../trading/proposed_order.ts";
import type { Trading } from "../trading/types.ts";
import type { Stake } from "./liquidation.ts";
import type { FuturesPortfolio } from "./portfolio.ts";

/** Its `last` is the mark price. */
export const futuresObservedSchema = observedSchema.extend({
  /** The share of its value that a long pays at the next funding. */
  fundingRate: decimal.optional(),
  /** Why the book's positions or settings may not be the exchange's. */
  doubt: z.string().optional(),
});

export type FuturesObserved = z.output<typeof futuresObservedSchema>;

export interface FuturesDerived extends Derived {
  readonly hedge?: true;
  readonly multiAssets?: true;
  /** Of the side that the order could close: what the agent holds, and has on order besides. */
  readonly held?: Decimal;
  readonly coming?: Decimal;
  /** Some of the exchange's position on that side is not the agent's. */
  readonly shared?: true;
  /** Whose the symbol is, if it is not the agent's. */
  readonly usedBy?: "another agent" | "the owner";
  /** What an entry would be traded at. Absent until the symbol's setting and brackets are read. */
  readonly margin?: MarginSetting;
  readonly brackets?: readonly Bracket[];
  /** All that would share a liquidation price with an entry, open entries counted as filled. */
  readonly stake?: Stake;
  /** Under cross margin: what the other positions would take from that before their stops. */
  readonly riskElsewhere?: Decimal;
}

export interface FuturesFacts {
  readonly observed: FuturesObserved;
  readonly derived: FuturesDerived;
}

export interface ContractOrder extends ProposedOrder {
  readonly observed: FuturesObserved;
  readonly derived: FuturesDerived;
  /** Of the position that it opens, or if it is an exit, that it closes. */
  readonly side: PositionSide;
}

export interface ValuedContractOrder extends ContractOrder {
  readonly observed: FuturesObserved & ValuedOrder["observed"];
  readonly order: ValuedOrder["order"];
  /** The one order that it is sent as. */
  readonly sent: Terms;
}

export interface Futures extends Trading {
  readonly Facts: FuturesFacts;
  readonly History: FuturesHistory;
  readonly Proposal: ContractOrder;
  readonly Sized: ValuedContractOrder;
  readonly Portfolio: FuturesPortfolio;
}

export function isValued(proposal: ContractOrder): proposal is ValuedContractOrder {
  return proposal.order !== undefined;
}
