// Each position in a contract, with its margin and its stops, or why it has none.

import { Decimal } from "../../../exchange/mod.ts";
import { signed } from "../../../exchange/values/contract.ts";
import { positionView } from "../../../gate/futures/agent_api.ts";
import { FuturesGateway } from "../../../gate/futures/gateway.ts";
import { distanceTo } from "../../../gate/futures/liquidation.ts";
import { FuturesPortfolio } from "../../../gate/futures/portfolio.ts";
import { type Holding, holdingOf } from "../../../gate/futures/protection/holding.ts";
import { riskOfPosition } from "../../../gate/trading/clauses/max_risk.ts";
import type { TradingGateway } from "../../../gate/trading/gateway.ts";
import type { ContractPosition } from "../../../recon/book/futures/history.ts";
import {
  commitmentOf,
  isBondeds,
  isUnsettled,
  type OrderRequest,
  OWNER,
} from "../../../recon/book/trading/order_request.ts";
import { stopAfter } from "../../../recon/book/trading/resting_stop.ts";
import type { Book } from "../../../recon/mod.ts";
import type { HeldPosition, OwnersPosition, StopAtExchange } from "../trading/held_position.ts";

/** With no gateway, as the log last knew them. */
export function heldContracts(book: Book, gateway?: TradingGateway): HeldPosition[] {
  const portfolio = portfolioOf(book, gateway);
  return book.ledgers.futures.positions().map((position) => {
    const { agent, quantity } = position;
    const holding = holdingOf(book.ledgers.futures, position);
    // The stop of an entry that is still open is for that entry, and lies where its price says.
    const exits = holding.exits
      .filter(({ guards }) => !holding.entries.some(({ seq }) => seq === guards));
    const stops = exits.flatMap((exit) => stopOf(exit, holding) ?? []);
    const covered = Decimal.sum(stops.map((stop) => stop.quantity)).atLeast(quantity);
    const figures = figuresOf(position, portfolio, gateway);
    const bounded = figures.markPrice && (covered || (holding.rule && gateway));
    return {
      ...{ agent, ...figures, stops, closing: holding.closing !== undefined },
      riskUsd: bounded
        ? riskOfPosition(position, portfolio, Decimal.ZERO, exits.map(commitmentOf)).rounded(8)
        : null,
      ...exposureOf(holding, covered, gateway),
    };
  });
}

export function ownersContracts(book: Book, gateway?: TradingGateway): OwnersPosition[] {
  const [portfolio, ledger] = [portfolioOf(book, gateway), book.ledgers.futures];
  return ledger.netPositions().flatMap(({ symbol: asset, side, cost: whole }) => {
    const quantity = ledger.accounts.ownersShare(asset, side);
    if (!quantity.isPositive()) return [];
    const agents = portfolio.positionsOf({ assets: [asset] }).filter((one) => one.side === side);
    const cost = whole.minus(Decimal.sum(agents.map((one) => one.cost)));
    return figuresOf({ agent: OWNER, asset, side, quantity, cost }, portfolio, gateway);
  });
}

function portfolioOf({ ledgers: { futures } }: Book, gateway?: TradingGateway): FuturesPortfolio {
  const moment = gateway?.moment() ?? { now: 0, usd: Object.fromEntries(futures.loggedPrices) };
  return new FuturesPortfolio(moment, futures, futures.rules, futures.protection.adopted?.mandate);
}

function figuresOf(
  position: ContractPosition,
  portfolio: FuturesPortfolio,
  gateway?: TradingGateway,
): OwnersPosition {
  const { asset, side, quantity, cost } = position;
  const [mark, setting] = [portfolio.markOf(asset), portfolio.history.setting(asset)];
  const reckoned = portfolio.knownLiquidationOf(asset, side);
  const price = gateway instanceof FuturesGateway
    ? positionView(gateway.session, portfolio, position).liquidationPrice
    : reckoned?.price.rounded(8);
  const usd = mark?.times(quantity);
  // Under cross margin both sides of a symbol go together, when the price moves against the larger.
  const distance = price && mark && distanceTo({ price, side: reckoned?.side ?? side }, mark);
  return {
    ...{ asset, side, quantity, usd: usd ?? null, markPrice: mark ?? null },
    ...{ leverage: setting?.leverage ?? null, marginMode: setting?.mode ?? null },
    entryPrice: cost.dividedBy(quantity).rounded(8),
    gainUsd: usd ? signed(usd.minus(cost), side) : null,
    liquidationPrice: price ?? null,
    liquidationPercent: distance?.rounded(2) ?? null,
  };
}

function stopOf(exit: OrderRequest, holding: Holding): StopAtExchange | undefined {
  const { ledger, agent, asset, side, quantity } = holding;
  const { stop, gives } = commitmentOf(exit);
  if (stop === undefined || isUnsettled(exit)) return undefined;
  const best = ledger.accounts.bestSince(agent, asset, side, exit.signedAt);
  return {
    symbol: asset,
    quantity: exit.legs[0]?.terms.closePosition ? quantity : Decimal.min(gives.amount, quantity),
    price: (best ? stopAfter(stop, best) : stop.price).rounded(8),
    trailingPercent: stop.trailingDelta === undefined ? null : Decimal.of(stop.trailingDelta, 2),
    placedBy: isBondeds(exit) ? "bonded" : "agent",
  };
}

function exposureOf(
  holding: Holding,
  covered: boolean,
  gateway?: TradingGateway,
): Pick<HeldPosition, "exposure" | "unprotected"> {
  const { ledger: { protection }, rule, closing, agent, asset, side } = holding;
  const because = (why: string, unprotected: boolean) => ({
    exposure: `${closing ? "It has not been closed" : "It has no stop"}: ${why}`,
    unprotected,
  });
  if (protection.isLeftToOwner(holding) && (closing || (rule && !covered))) {
    return because(protection.whyLeftToOwner(asset), true);
  }
  const trouble = gateway?.protector.troubles()
    .find((one) => one.agent === agent && one.asset === asset && one.side === side);
  if (trouble !== undefined) return { exposure: trouble.reason, unprotected: true };
  if (covered && !closing) return { exposure: null, unprotected: false };
  if (!closing && !rule) return because("the mandate has no `stop loss` for it", false);
  return gateway === undefined
    ? because("no server is running", true)
    : because("an order for it is on its way", false);
}
