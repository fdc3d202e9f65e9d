import { Decimal } from "../../../exchange/mod.ts";
import { sideClosedBy, sideOpenedBy } from "../../../exchange/values/contract.ts";
import type { PositionSide } from "../../../exchange/values/order.ts";
import type { ContractPosition } from "../../../recon/book/futures/history.ts";
import type { FuturesLedger } from "../../../recon/book/futures/ledger.ts";
import {
  isOwedOrder,
  type OrderRequest,
  OWNER,
} from "../../../recon/book/trading/order_request.ts";
import type { Closing } from "../../../recon/book/trading/protection.ts";
import { type StopRule, stopRuleFor } from "../../trading/protection/stop_rule.ts";

export type Holder = Pick<ContractPosition, "agent" | "asset" | "side">;

/** One side of one agent's position in a contract, with every order that adds to it or closes it. */
export interface Holding extends Holder {
  readonly ledger: FuturesLedger;
  readonly quantity: Decimal;
  /** Those that may yet fill, and those that have ended and wait for their exits. */
  readonly entries: readonly OrderRequest[];
  readonly owed: readonly OrderRequest[];
  readonly exits: readonly OrderRequest[];
  readonly rule?: StopRule;
  readonly closing?: Closing;
}

/** The side of the position that an order opens or closes. */
export function sideOf({ order: { exit, intent } }: Pick<OrderRequest, "order">): PositionSide {
  return exit ? sideClosedBy(intent.side) : sideOpenedBy(intent.side);
}

/** Every position, and wherever an order may begin one or has outlived one. */
export function holdersIn(ledger: FuturesLedger): Holder[] {
  const ordering = sent(ledger.requests()).map((request) => (
    { agent: request.agent, asset: request.order.intent.symbol, side: sideOf(request) }
  ));
  const all = [...ledger.positions(), ...ordering]
    .map(({ agent, asset, side }) =>
      [`${agent} ${asset} ${side}`, { agent, asset, side }] as const
    );
  return [...new Map(all).values()];
}

export function holdingOf(ledger: FuturesLedger, { agent, asset, side }: Holder): Holding {
  const own = sent(ledger.requestsIn(asset)).filter((request) =>
    request.agent === agent && request.order.intent.symbol === asset && sideOf(request) === side
  );
  const position = ledger.positionsIn(asset).find((one) =>
    one.agent === agent && one.side === side
  );
  const live = own.filter((request) => !isOwedOrder(request));
  return {
    ...{ agent, asset, side, ledger },
    quantity: position?.quantity ?? Decimal.ZERO,
    entries: live.filter(({ order }) => !order.exit),
    owed: own.filter(isOwedOrder),
    exits: live.filter(({ order }) => order.exit),
    rule: stopRuleFor(ledger.protection.adopted?.mandate, ledger, agent, asset, side),
    closing: ledger.protection.closingOf({ agent, asset }),
  };
}

/** A request that waits for the owner is not at the exchange. */
function sent(requests: readonly OrderRequest[]): OrderRequest[] {
  return requests.filter(({ agent, legs }) => agent !== OWNER && legs.length > 0);
}
