// Risk can change with no order at all: by a symbol's leverage, its margin, or the account's modes.

import { mandateSymbols } from "../../dsl/mod.ts";
import type { MarginSetting } from "../../exchange/values/contract.ts";
import type { Book } from "../book/book.ts";
import type { Journal } from "../journal/journal.ts";
import type { FuturesParts } from "./parts.ts";

/**
 * Finds what has changed `since` the last look. The book then follows the exchange.
 * Gives the symbols whose reading is not the book's, but may only be trailing bonded's own change.
 */
export async function auditSettings(
  { exchange, journal }: FuturesParts,
  since: number,
): Promise<string[]> {
  const askedAt = journal.now();
  const [modes, found] = await Promise.all([exchange.modes(), exchange.marginSettings()]);
  const { futures } = journal.book.ledgers;
  const evidence = JSON.stringify(modes);
  const switched = [
    modes.hedge !== futures.hedge &&
    `The position mode was set to ${modes.hedge ? "hedge" : "one-way"}`,
    modes.multiAssets && !futures.multiAssets && "Multi-assets mode was switched on",
  ].filter((what) => what !== false);
  for (const what of switched) reportChange(journal, since, "", what, evidence);

  const symbols: Record<string, MarginSetting> = {};
  for (const [symbol, seen] of found) {
    const now = settled(journal, { since, askedAt }, symbol, seen);
    if (now !== undefined) symbols[symbol] = now;
  }
  const modesDiffer = modes.hedge !== futures.hedge || modes.multiAssets !== futures.multiAssets;
  if (modesDiffer || Object.keys(symbols).length > 0) {
    journal.append({ type: "margin_settings", ...modes, symbols });
  }
  const { settings } = futures;
  return [...found].filter(([symbol, { leverage, mode }]) => {
    const known = settings.of(symbol);
    return (known?.leverage !== leverage || known.mode !== mode) &&
      !settings.wasChangingAt(symbol, askedAt);
  }).map(([symbol]) => symbol);
}

/** The stream's word needs no allowance for lag, so it also catches a change that is then undone. */
export function hearLeverage(
  journal: Journal,
  { symbol, leverage, evidence }: { symbol: string; leverage: number; evidence: string },
): void {
  const { hedge, multiAssets, settings } = journal.book.ledgers.futures;
  const known = settings.of(symbol);
  if (
    !known || known.leverage === leverage || settings.hasAskedFor(symbol, leverage, journal.now())
  ) {
    return;
  }
  reportSetting(journal, journal.now(), symbol, known, { ...known, leverage }, evidence);
  const symbols = { [symbol]: { ...known, leverage } };
  journal.append({ type: "margin_settings", hedge, multiAssets, symbols });
}

/** What may have been done in a manual halt is the owner's doing, and no finding. */
export function reportChange(
  journal: Journal,
  since: number,
  symbol: string,
  what: string,
  evidence: string,
): void {
  if (journal.book.authority.wasManualWithin(since + 1, Infinity)) return;
  journal.append({
    type: "finding",
    outcome: "RECONFIGURED",
    ...{ symbol, orderId: "", clientOrderId: "", evidence, burns: false },
    explanation: `${what}, and not by bonded`,
    undetermined: ["Who did it: Binance does not say which key or channel a change came from."],
  });
}

/** The exchange lowers leverage by itself when it narrows a symbol's brackets. */
export function isExchangesOwn(
  { authority, trading }: Book,
  symbol: string,
  known: MarginSetting,
  now: MarginSetting,
): boolean {
  const inUse = mandateSymbols(authority.adopted?.mandate).includes(symbol) ||
    trading.assetsAtStake().has(symbol);
  return !inUse && now.mode === known.mode && now.leverage < known.leverage;
}

/** What the book is to take for the symbol, if that is other than what it has. */
function settled(
  journal: Journal,
  { since, askedAt }: { since: number; askedAt: number },
  symbol: string,
  seen: MarginSetting,
): MarginSetting | undefined {
  const { settings } = journal.book.ledgers.futures;
  if (settings.of(symbol) === undefined) return seen;
  const valueOf = <Key extends keyof MarginSetting>(key: Key): MarginSetting[Key] => {
    const request = settings.unansweredFor(symbol, key, seen[key]);
    if (request !== undefined) journal.append({ type: "configured", request });
    const outdated = settings.mayBeOutdated(symbol, key, seen[key], askedAt);
    return (outdated ? settings.of(symbol) ?? seen : seen)[key];
  };
  const now = { leverage: valueOf("leverage"), mode: valueOf("mode") };
  const known = settings.of(symbol) ?? now;
  if (now.leverage === known.leverage && now.mode === known.mode) return undefined;
  reportSetting(journal, since, symbol, known, now, JSON.stringify({ symbol, ...seen }));
  return now;
}

function reportSetting(
  journal: Journal,
  since: number,
  symbol: string,
  known: MarginSetting,
  now: MarginSetting,
  evidence: string,
): void {
  if (isExchangesOwn(journal.book, symbol, known, now)) return;
  const [before, after] = [known, now].map(({ leverage, mode }) => `${leverage}x ${mode}`);
  reportChange(
    journal,
    since,
    symbol,
    `${symbol} was changed from ${before} to ${after}`,
    evidence,
  );
}
