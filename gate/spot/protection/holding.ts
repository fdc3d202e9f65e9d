import { Decimal } from "../../../exchange/mod.ts";
import type { TradingLedger } from "../../../recon/book/trading/history.ts";
import {
  commitmentOf,
  isOwedOrder,
  type OrderRequest,
  yields,
} from "../../../recon/book/trading/order_request.ts";
import type { Closing } from "../../../recon/book/trading/protection.ts";
import type { Holder } from "../../trading/protection/keeper.ts";
import { type StopRule, stopRuleFor } from "../../trading/protection/stop_rule.ts";

/** One agent's position in one coin, with every order that has a claim on it. */
export interface Holding extends Holder {
  readonly ledger: TradingLedger;
  readonly quantity: Decimal;
  /** The orders that hold its coins at the exchange, or may. */
  readonly offers: readonly OrderRequest[];
  /** The requests that wait for bonded to place their next order. */
  readonly owed: readonly OrderRequest[];
  readonly rule?: StopRule;
  readonly closing?: Closing;
}

/** Every position, and wherever an order of bonded's has outlived one. */
export function holdersIn(ledger: TradingLedger): Holder[] {
  const ordering = ledger.requests().filter((request) => yields(request) || isOwedOrder(request))
    .map((request) => ({ agent: request.agent, asset: coinOf(request) }));
  const all = [...ledger.positions(), ...ordering];
  return [
    ...new Map(all.map(({ agent, asset }) => [`${agent} ${asset}`, { agent, asset }])).values(),
  ];
}

export function holdingOf(ledger: TradingLedger, holder: Holder): Holding {
  const { agent, asset } = holder;
  const own = ledger.requestsIn(asset).filter((request) =>
    request.agent === agent && isSent(request)
  );
  const position = ledger.positionsIn(asset).find((one) => one.agent === agent);
  return {
    ...{ agent, asset, ledger },
    quantity: position?.quantity ?? Decimal.ZERO,
    offers: own.filter((request) => request.order.gives.asset === asset && !isOwedOrder(request)),
    owed: own.filter((request) => isOwedOrder(request) && coinOf(request) === asset),
    rule: stopRuleFor(ledger.protection.adopted?.mandate, ledger, agent, asset),
    closing: ledger.protection.closingOf(holder),
  };
}

export function offered(requests: readonly OrderRequest[]): Decimal {
  return Decimal.sum(requests.map((request) => commitmentOf(request).gives.amount));
}

/**
 * What of the position no order would hold, were those gone. It is negative where orders hold more
 * than the position. A fill that has not been heard of yet leaves it as it is, since that takes the
 * same from the position and from an order: so nothing that is counted here is ever sold twice.
 */
export function spare(holding: Holding, gone: readonly OrderRequest[] = []): Decimal {
  const { ledger, asset, quantity, offers } = holding;
  const everyones = ledger.requestsIn(asset).filter((request) =>
    request.order.gives.asset === asset && isSent(request) && !isOwedOrder(request)
  );
  const unlocked = ledger.balances.total(asset).minus(ledger.balances.lockedElsewhere(asset))
    .minus(offered(everyones));
  return Decimal.min(quantity.minus(offered(offers)), Decimal.max(unlocked, Decimal.ZERO))
    .plus(offered(gone));
}

/** The first of those orders that must go for that quantity to be spare. */
export function inTheWayOf(
  quantity: Decimal,
  holding: Holding,
  candidates: readonly OrderRequest[],
): OrderRequest[] {
  let room = spare(holding);
  return candidates.filter((request) => {
    const needed = room.below(quantity);
    room = room.plus(offered([request]));
    return needed;
  });
}

/** A request that waits for the owner holds nothing at the exchange. */
function isSent({ legs }: OrderRequest): boolean {
  return legs.length > 0;
}

function coinOf({ order: { intent, gives, gets } }: OrderRequest): string {
  return (intent.side === "SELL" ? gives : gets).asset;
}
