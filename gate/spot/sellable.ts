import { Decimal, isDollar, type SymbolRules } from "../../exchange/mod.ts";
import type { Holder } from "../trading/protection/keeper.ts";
import type { TradingSession } from "../trading/session.ts";
import { type Stops, stopsAmong } from "../trading/stops_view.ts";
import { exitSymbols } from "./exit_symbols.ts";
import { SpotPortfolio } from "./portfolio.ts";
import { holdingOf } from "./protection/holding.ts";

/** What of its position an agent has not offered yet, as the exchange would take it. */
export interface Sellable {
  /** One market order can sell exactly this. */
  readonly sellable: Decimal;
  /** What is too little to sell: under a lot, or worth less than the exchange's minimum. */
  readonly dust?: Decimal;
}

/** Of the symbol's base asset. Absent where the exchange does not list the symbol. */
export function sellableOn(
  session: TradingSession,
  agent: string,
  symbol: string,
): Sellable | undefined {
  const { market, journal } = session;
  const rules = market.rules(symbol);
  if (rules === undefined) return undefined;
  const { trading } = journal.book;
  const portfolio = new SpotPortfolio({ now: journal.now(), usd: {} }, trading);
  const own = Decimal.min(
    portfolio.reducible(agent, rules.base),
    trading.holding(rules.base, agent).free,
  );
  const { last } = market.quote(symbol);
  const { average = last } = session.marketWatch.details.of(symbol);
  return split(own, rules, average && Decimal.min(average, last ?? average));
}

/** The same, but nothing where the mandate does not let the agent sell. */
export function permittedOn(
  session: TradingSession,
  agent: string,
  symbol: string,
): Sellable | undefined {
  const { market, journal: { book } } = session;
  const [mandate, asset] = [book.authority.adopted?.mandate, market.rules(symbol)?.base];
  if (asset === undefined) return undefined;
  const maySell = mandate &&
    exitSymbols(mandate, agent, asset, book.trading.pairs).includes(symbol);
  return maySell ? sellableOn(session, agent, symbol) : { sellable: Decimal.ZERO };
}

/** On the best market where the mandate lets the agent sell the asset: dollars first, if any do. */
export function sellableOf(
  session: TradingSession,
  agent: string,
  asset: string,
): Sellable & { readonly sellOn?: string } {
  const { market, journal: { book } } = session;
  const mandate = book.authority.adopted?.mandate;
  const symbols = mandate ? exitSymbols(mandate, agent, asset, book.trading.pairs) : [];
  const offers = symbols.flatMap((symbol) => market.rules(symbol) ?? [])
    .filter(({ status }) => status === "TRADING")
    .sort((a, b) => Number(isDollar(b.quote)) - Number(isDollar(a.quote)))
    .flatMap(({ symbol }) => {
      const offer = sellableOn(session, agent, symbol);
      return offer ? [{ ...offer, sellOn: symbol }] : [];
    });
  return offers.find(({ sellable }) => sellable.isPositive()) ?? offers[0] ??
    { sellable: Decimal.ZERO };
}

function split(own: Decimal, rules: SymbolRules, price: Decimal | undefined): Sellable {
  const { lot, marketLot, notional } = rules;
  const grids = [lot, marketLot].filter((grid) => grid !== undefined);
  const inLots = (amount: Decimal) =>
    grids.reduce((cut, { step }) => cut.truncatedTo(step), amount);
  const whole = inLots(own);
  const tooLittle = grids.some(({ min }) => whole.below(min)) ||
    (notional?.minAppliesToMarket && price?.times(whole).below(notional.min));
  const dust = tooLittle ? own : own.minus(whole);
  const most = grids.map(({ max }) => max).filter((max) => max.isPositive());
  return {
    sellable: inLots(most.reduce(Decimal.min, own.minus(dust))),
    ...dust.isPositive() && { dust },
  };
}

export function sellable(
  session: TradingSession,
  agent: string,
  symbol: string,
): Decimal | undefined {
  return sellableOn(session, agent, symbol)?.sellable;
}

export function stopsUnder(session: TradingSession, holder: Holder): Stops {
  const { quantity, offers } = holdingOf(session.journal.book.trading, holder);
  return stopsAmong(session, offers, quantity);
}
