import { Decimal } from "../../../exchange/mod.ts";
import type { MarketFacts } from "../../trading/protection/market_facts.ts";
import type { TradingSession } from "../../trading/session.ts";

/** Absent while the exchange is not trading that symbol, or it has never had a price. */
export function marketOf(
  { market, marketWatch, journal }: TradingSession,
  symbol: string,
): MarketFacts | undefined {
  const rules = market.rules(symbol);
  if (rules?.status !== "TRADING") return undefined;
  const fresh = marketWatch.valuation.usdOf([symbol])[symbol];
  const last = fresh ?? journal.book.trading.loggedPrice(symbol);
  return last && { rules, last, quoteUsd: Decimal.ONE, ...!fresh && { stale: true } };
}
