import { listed } from "../../dsl/mod.ts";
import { lostPeg } from "./clauses/peg.ts";
import { READINESS } from "./clauses/readiness.ts";
import type { Outage } from "../verdict/trading_state.ts";
import { TradingSession } from "./session.ts";

const NAMED_SYMBOLS = 5;

/** What keeps orders from the exchange just now, whatever the mandate allows. */
export function outagesOf(session: TradingSession, symbols: readonly string[]): Outage<string>[] {
  // Before the exchange is reached nothing is known of it, and the session's fault says so.
  if (!session.connected || symbols[0] === undefined) return [];
  const observed = session.observe(symbols[0]);
  const unready = READINESS.flatMap((rule) => {
    const objection = rule.check({ observed });
    return objection ? [{ clause: rule.id, why: objection.owner() }] : [];
  });
  const { market } = session;
  const { closed = [], unpriced = [], offPeg = [] } = Object.groupBy(symbols, (symbol) => {
    const rules = market.rules(symbol);
    if (rules?.status !== "TRADING") return "closed";
    const prices = [market.quote(symbol).last, market.usd(rules.base), market.usd(rules.quote)];
    if (prices.includes(undefined)) return "unpriced";
    return lostPeg([rules.base, rules.quote], observed) ? "offPeg" : "ready";
  });
  return [
    ...unready,
    ...on(closed, { clause: "symbolTradable", why: "the exchange is not trading" }),
    ...on(offPeg, {
      clause: "peg",
      why: "a dollar coin has left its peg, which stops entries on",
      passesExits: true,
    }),
    ...on(unpriced, {
      clause: "referencePrice",
      why: "even exits wait while there is no fresh price for",
      // It is over within seconds, and an agent that heard STOPPED would give up its exit.
      passesExits: true,
    }),
  ];
}

function on(symbols: readonly string[], outage: Outage<string>): Outage<string>[] {
  if (symbols.length === 0) return [];
  const affected = new Set(symbols);
  const named = symbols.length > NAMED_SYMBOLS ? `${symbols.length} symbols` : listed(symbols);
  return [{ ...outage, why: `${outage.why} ${named}`, affects: (symbol) => affected.has(symbol) }];
}
