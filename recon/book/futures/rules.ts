import type { TradingRules } from "../trading/history.ts";

const VERSION_1: TradingRules = Object.freeze({
  version: 1,
  deviationIsSlip: true,
  pastMarketIsDenied: true,
  unpricedIsUnknown: true,
});

const VERSION_2: TradingRules = Object.freeze({
  ...VERSION_1,
  version: 2,
  guardsAllowForPartFills: true,
});

const VERSION_3: TradingRules = Object.freeze({
  ...VERSION_2,
  version: 3,
  guardsAllowForEntriesAhead: true,
  protectsUnbookedFills: true,
  closesEntriesOnce: true,
  sharesFees: true,
  sharesIncome: true,
  booksAtSentMargin: true,
  allowsForFlipFees: true,
});

/** Oldest first. A released version never changes: its corpus is frozen in tests/fixtures. */
export const FUTURES_RULES: readonly [TradingRules, ...TradingRules[]] = [
  VERSION_1,
  VERSION_2,
  VERSION_3,
  Object.freeze({
    ...VERSION_3,
    version: 4,
    stopsAllowForEntries: true,
    sparesOwnersShare: true,
    sharesFeeByFills: true,
    fundsLatePositions: true,
    dividesFlipFees: true,
    keepsOneSureStop: true,
    dropsOrphanedStops: true,
  }),
];
