// The orders by which bonded closes a position, and what is left of those at the exchange.

import { Decimal, type Intent, isFinal, type Terms } from "../../../exchange/mod.ts";
import { closingSide } from "../../../exchange/values/contract.ts";
import {
  commitmentOf,
  filledOf,
  type OrderRequest,
} from "../../../recon/book/trading/order_request.ts";
import type { RestingStop } from "../../../recon/book/trading/resting_stop.ts";
import type { SizedOrder } from "../../../recon/records/trading/verdict.ts";
import type { MarketFacts } from "../../trading/protection/market_facts.ts";
import { reducing } from "../propose.ts";
import type { Holding } from "./holding.ts";

export type Kind = Pick<
  Terms,
  "type" | "price" | "stopPrice" | "trailingDelta" | "timeInForce" | "goodTillDate" | "onLastPrice"
>;

/** It can only reduce, so it locks nothing, and no two of them can close the same position twice. */
export function exitOf(
  { ledger, asset: symbol, side }: Holding,
  kind: Kind,
  quantity: Decimal,
  { rules, last }: MarketFacts,
): SizedOrder {
  const usd = quantity.times(last);
  return {
    intent: {
      symbol,
      side: closingSide(side),
      quantity,
      ...reducing(side, ledger.hedge),
      ...kind,
    } as Intent,
    ...kind.trailingDelta !== undefined && { trailsFrom: last },
    exit: true,
    usd,
    gives: { asset: symbol, amount: quantity },
    gets: { asset: rules.quote, amount: usd },
  };
}

export function stopKind({ price: stopPrice, trailingDelta }: RestingStop): Kind {
  return { type: "STOP_LOSS", ...trailingDelta === undefined ? { stopPrice } : { trailingDelta } };
}

export function leftOf(requests: readonly OrderRequest[]): Decimal {
  return Decimal.sum(requests.map((request) => {
    const { exit, gives, gets } = commitmentOf(request);
    return (exit ? gives : gets).amount;
  }));
}

/** The exits that are closing what that entry has opened: its sales, and its stops that have fired. */
export function salesOf({ seq }: OrderRequest, { exits }: Holding): OrderRequest[] {
  return exits.filter(({ guards, legs }) => guards === seq && legs.at(-1)?.terms.type === "MARKET");
}

/** How much of that entry the book has as closed again. */
export function closedOf({ closed = Decimal.ZERO }: OrderRequest, { ledger }: Holding): Decimal {
  return ledger.rules.closesEntriesOnce ? closed : Decimal.ZERO;
}

/** What that entry has filled, less what is closed or being closed. It may be under zero. */
export function openOf(entry: OrderRequest, holding: Holding): Decimal {
  const closing = holding.ledger.rules.closesEntriesOnce ? salesOf(entry, holding) : [];
  return filledOf(entry).minus(closedOf(entry, holding)).minus(leftOf(closing));
}

/** It is at the exchange for certain, has not fired, and so can be cancelled. */
export function isResting({ state, legs }: OrderRequest): boolean {
  const { bound } = legs.at(-1) ?? {};
  return state === "placed" && bound !== undefined && !isFinal(bound.status) &&
    bound.terms.type !== "MARKET";
}
