import type { TradingRules } from "../trading/history.ts";

export interface SpotRules extends TradingRules {
  /** The book dates each fill and price, so that gains are right across gaps and transfers. */
  readonly datedAccounts: boolean;
  /** A sale of one's own position is an exit whatever it is sold for. */
  readonly exitsOnAnyQuote: boolean;
  /** So is one that is a little larger than the position, as fees often leave it. */
  readonly exitsAllowForFees: boolean;
  /** A sale that an agent's own open orders stand in the way of names them. */
  readonly namesOpenSells: boolean;
}

const VERSION_2: SpotRules = Object.freeze({
  version: 2,
  datedAccounts: true,
  deviationIsSlip: true,
  exitsAllowForFees: true,
  exitsOnAnyQuote: true,
  namesOpenSells: true,
  pastMarketIsDenied: true,
  unpricedIsUnknown: true,
});

/** Oldest first. A released version never changes: its corpus is frozen in tests/fixtures. */
export const SPOT_RULES: readonly [SpotRules, ...SpotRules[]] = [
  Object.freeze({
    version: 1,
    datedAccounts: false,
    deviationIsSlip: false,
    exitsAllowForFees: false,
    exitsOnAnyQuote: false,
    namesOpenSells: false,
    pastMarketIsDenied: false,
    unpricedIsUnknown: false,
  }),
  VERSION_2,
  Object.freeze({ ...VERSION_2, version: 3, jumpedStopIsNone: true }),
];
