// What an agent is told of the stops under its positions. The level of a stop that the mandate set
// is a threshold, so it is shown only under `reveal limits`.

import { Decimal } from "../../exchange/mod.ts";
import { onlyReduces } from "../../exchange/values/contract.ts";
import { agentsView } from "../../recon/book/trading/agents_view.ts";
import {
  commitmentOf,
  isBondeds,
  isUnsettled,
  type OrderRequest,
} from "../../recon/book/trading/order_request.ts";
import { isJumped } from "../../recon/book/trading/resting_stop.ts";
import { trailingPercentOf } from "./intent.ts";
import { revealsLimits } from "./order_reply.ts";
import type { TradingSession } from "./session.ts";

export interface Stops {
  readonly stops: readonly {
    readonly clientOrderId?: string;
    readonly quantity: Decimal;
    /** The mandate set its level, though the order may be the agent's own sale. */
    readonly placedBy?: "bonded";
    readonly stopPrice?: Decimal;
    readonly trailingPercent?: Decimal;
  }[];
  readonly withoutStop: Decimal;
}

/** Only stops that the exchange has confirmed, and that can be relied on to sell. */
export function stopsAmong(
  session: TradingSession,
  offers: readonly OrderRequest[],
  quantity: Decimal,
): Stops {
  const stops = offers.filter((offer) => !isUnsettled(offer)).flatMap((offer) => {
    const { stop, gives, intent } = commitmentOf(offer);
    if (stop === undefined || isJumped(stop, session.market.quote(intent.symbol).last)) return [];
    const mandates = isBondeds(offer) ||
      (offer.order.legs?.some((leg) => !onlyReduces(leg)) ?? false);
    const level = stop.trailingDelta === undefined
      ? { stopPrice: stop.price }
      : { trailingPercent: trailingPercentOf(stop.trailingDelta) };
    return [{
      clientOrderId: agentsView(offer).legs.at(-1)?.clientOrderId,
      quantity: gives.amount,
      placedBy: mandates ? "bonded" as const : undefined,
      ...(!mandates || revealsLimits(session)) && level,
    }];
  });
  const stopped = Decimal.sum(stops.map((stop) => stop.quantity));
  return { stops, withoutStop: Decimal.max(quantity.minus(stopped), Decimal.ZERO) };
}
