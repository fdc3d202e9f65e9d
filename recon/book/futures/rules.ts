import type { TradingRules } from "../trading/history.ts";

const VERSION_1: TradingRules = Object.freeze({
  version: 1,
  deviationIsSlip: true,
  pastMarketIsDenied: true,
  unpricedIsUnknown: true,
});

/** Oldest first. A released version never changes: its corpus is frozen in tests/fixtures. */
export const FUTURES_RULES: readonly [TradingRules, ...TradingRules[]] = [
  VERSION_1,
  Object.freeze({ ...VERSION_1, version: 2, guardsAllowForPartFills: true }),
];
