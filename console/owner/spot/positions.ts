// Each position with its stops, or why it has none.

import { Decimal } from "../../../exchange/mod.ts";
import { type Holding, holdingOf, offered } from "../../../gate/spot/protection/holding.ts";
import { positionsBeyondDust } from "../../../gate/trading/entries.ts";
import { TradingGateway } from "../../../gate/trading/gateway.ts";
import { dollarPrice } from "../../../gate/trading/proposed_order.ts";
import {
  commitmentOf,
  isBondeds,
  isUnsettled,
  isWaiting,
  type OrderRequest,
} from "../../../recon/book/trading/order_request.ts";
import { isJumped, stopAfter } from "../../../recon/book/trading/resting_stop.ts";
import type { Book } from "../../../recon/mod.ts";
import type { HeldPosition, StopAtExchange } from "../trading/held_position.ts";

/** What lots leave over is not worth a word. */
const DUST_USD = Decimal.ONE;

/** With no gateway, as the log last knew them. */
export function heldPositions({ trading }: Book, gateway?: TradingGateway): HeldPosition[] {
  const prices = gateway?.moment().usd ?? Object.fromEntries(trading.loggedPrices);
  const troubles = gateway?.protector.troubles() ?? [];
  return positionsBeyondDust(trading).map(({ agent, asset, quantity }) => {
    const holding = holdingOf(trading, { agent, asset });
    const jumped = holding.offers.filter((offer) => hasFiredInVain(offer, prices));
    const stops = holding.offers.filter((offer) => !jumped.includes(offer))
      .flatMap((offer) => stopOf(offer, holding) ?? []);
    const bare = quantity.minus(Decimal.sum(stops.map((stop) => stop.quantity)));
    const covered = stops.length > 0 && !trading.loggedPrice(asset)?.times(bare).atLeast(DUST_USD);
    const trouble = troubles.find((one) => one.agent === agent && one.asset === asset)?.reason;
    return {
      ...{ agent, asset, quantity, stops },
      usd: prices[asset]?.times(quantity) ?? null,
      closing: holding.closing !== undefined,
      ...exposureOf(holding, { covered, jumped: jumped.length > 0, trouble, gateway }),
    };
  });
}

function hasFiredInVain(offer: OrderRequest, usd: Record<string, Decimal>): boolean {
  const { stop, gives, gets } = commitmentOf(offer);
  const quoteUsd = dollarPrice(gets.asset, usd);
  return !!stop && !!quoteUsd && isJumped(stop, usd[gives.asset]?.dividedBy(quoteUsd));
}

function stopOf(
  offer: OrderRequest,
  { ledger, agent, asset }: Holding,
): StopAtExchange | undefined {
  const { stop } = commitmentOf(offer);
  if (stop === undefined || isUnsettled(offer)) return undefined;
  const { intent, legs, gets } = offer.order;
  const best = ledger.protection.best.of(agent, asset);
  const inDollars = ledger.assetsOf({ symbols: [intent.symbol] })?.includes(gets.asset) === false;
  return {
    symbol: intent.symbol,
    quantity: offered([offer]),
    price: (best && inDollars && best.at >= offer.signedAt ? stopAfter(stop, best.usd) : stop.price)
      .rounded(8),
    trailingPercent: stop.trailingDelta === undefined ? null : Decimal.of(stop.trailingDelta, 2),
    // An order has `legs` where bonded has put the mandate's stop into it.
    placedBy: isBondeds(offer) || legs !== undefined ? "bonded" : "agent",
  };
}

function exposureOf(
  holding: Holding,
  { covered, jumped, trouble, gateway }: {
    covered: boolean;
    jumped: boolean;
    trouble?: string;
    gateway?: TradingGateway;
  },
): Pick<HeldPosition, "exposure" | "unprotected"> {
  const { ledger, rule, closing, offers, asset } = holding;
  const what = closing ? "It has not been sold" : "It has no stop";
  const because = (why: string, unprotected: boolean) => ({
    exposure: `${what}: ${why}`,
    unprotected,
  });
  if (ledger.protection.isLeftToOwner(holding) && (closing || (rule && !covered))) {
    return because(ledger.protection.whyLeftToOwner(asset), true);
  }
  if (trouble !== undefined) return { exposure: trouble, unprotected: true };
  if (covered && !closing) return { exposure: null, unprotected: false };
  if (jumped && !closing) {
    return because("its stop-limit has fired, and rests unfilled above the market", true);
  }
  if (!closing && !rule) return because("the mandate has no `stop loss` for it", false);
  if (gateway === undefined) return because("no server is running", true);
  if (!gateway.protector.isLeft(holding)) return because("it is too little to sell", false);
  if (offers.some((offer) => isWaiting(offer) && offered([offer]).isPositive())) {
    return because("its entry is partly filled. While bonded runs, it sells at the level", false);
  }
  if (offers.some(isUnsettled)) return because("an order for it is on its way", false);
  return offers.some((offer) => commitmentOf(offer).stop === undefined)
    ? because("an open sale holds its coins. While bonded runs, it sells at the level", false)
    : because("what no stop holds is under the exchange's minimum", false);
}
