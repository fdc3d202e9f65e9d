// A bot that counts its position from its fills must hear of an order that closed it, whoever sent that.

import { Decimal, type Intent } from "../../../exchange/mod.ts";
import type { OutsideClose } from "../../../recon/book/trading/order_request.ts";
import type { OrderRequest } from "../../../recon/mod.ts";

/** The agent's part of that order, as if the agent had asked for it. */
export function asOwnRequest(close: OutsideClose): OrderRequest {
  const { agent, seq, fills, order } = close;
  const { symbol, side, positionSide, price, timeInForce } = order.terms;
  const quantity = Decimal.sum(fills.map((fill) => fill.quantity));
  const usd = Decimal.sum(fills.map((fill) => fill.quoteQuantity));
  const intent: Intent = {
    ...{ symbol, side, positionSide, quantity, price, reduceOnly: true },
    type: price === undefined ? "MARKET" : "LIMIT",
    timeInForce: timeInForce === "IOC" || timeInForce === "FOK" ? timeInForce : undefined,
  };
  const bound = {
    ...{ ...order, terms: intent, status: "FILLED", fills },
    ...{ filled: quantity, booked: quantity, bookedQuote: usd },
  };
  const [at, amount] = [order.createdAt ?? order.updatedAt, { asset: symbol, amount: quantity }];
  return {
    ...{ seq, at, signedAt: at, agent, mandateHash: "", state: "placed", asked: intent },
    order: { intent, exit: true, usd, gives: amount, gets: amount },
    legs: [{ clientOrderId: order.clientOrderId, terms: intent, bound }],
    // Clients know a liquidation by its id. Any other is the owner's or a stranger's text.
    aliases: order.origin === "forced" ? [order.clientOrderId] : undefined,
    realised: Decimal.sum(fills.flatMap((fill) => fill.realised ?? [])),
  };
}
