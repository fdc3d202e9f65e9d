import { DAY_MS, Decimal, MINUTE_MS } from "../../exchange/mod.ts";
import type { Move } from "../book/movements.ts";
import { type Parts, SMALL_USD } from "../trading/parts.ts";
import { type Appraisal, appraise } from "./appraisal.ts";

// Binance's Convert trades without a Spot order. All that shows is one coin leaving as another
// arrives, so it cannot be told for certain from a withdrawal and a deposit, and burns nothing.

/** Moves that lie no further apart than this happened together. */
const TOGETHER_MS = MINUTE_MS;
/** The two sides are worth the same within this factor, which leaves room for spread and fees. */
const SAME_WORTH = Decimal.of(125, 2);
/** The factor for what was only seen afterwards, when prices may have moved since. */
const SIMILAR_WORTH = Decimal.of(5);
const NAMED_MOVES = 3;

/** Halts entries if the latest moves are a conversion, and those of the day are no longer small. */
export async function haltOnConversion(parts: Parts, judged: WeakSet<Move>): Promise<void> {
  const { journal, journal: { book: { authority, movements } } } = parts;
  const unanswered = (): Move[] =>
    movements.moves
      .filter(({ since, at }) => !authority.wasManualWithin(since, at));
  const moves = unanswered();
  const isNew = (move: Move): boolean => !judged.has(move);
  if (!moves.some(isNew)) return;
  const falls = moves.filter((fall) =>
    fall.delta.isNegative() &&
    arrivalsWith(fall, moves).some((rise) => isNew(fall) || isNew(rise))
  );
  if (falls.length > 0 && authority.entriesHalt === undefined) {
    const appraisal = await appraise(parts, moves.map(({ asset }) => asset));
    // The owner may have resumed meanwhile.
    const reason = conversionAmong(falls, unanswered(), appraisal);
    if (reason !== undefined) journal.append({ type: "entries_halt", reason });
  }
  for (const move of moves) judged.add(move);
}

/** Whether other coins of the very same worth came for what fell, so that nothing is missing. */
export function isPaidFor(fall: Move, moves: readonly Move[], appraisal: Appraisal): boolean {
  const proceeds = proceedsOf(fall, moves, appraisal, () => SAME_WORTH);
  return proceeds.length > 0 && [fall, ...proceeds].every((move) => appraisal.usd(move));
}

function conversionAmong(
  falls: readonly Move[],
  moves: readonly Move[],
  appraisal: Appraisal,
): string | undefined {
  const factorFor = (sides: readonly Move[]): Decimal =>
    sides.some(({ since, at }) => since === at) ? SAME_WORTH : SIMILAR_WORTH;
  const proceeds = (fall: Move): Move[] => proceedsOf(fall, moves, appraisal, factorFor);
  // The largest is named, and not some dust that fell in the same minute.
  const worth = (fall: Move): Decimal => appraisal.usd(fall) ?? Decimal.ZERO;
  const standing = falls.filter((fall) => moves.includes(fall));
  for (const fall of standing.sort((a, b) => worth(b).compare(worth(a)))) {
    const arrivals = proceeds(fall);
    if (arrivals.length === 0) continue;
    // Each coin is added up by itself, since a dust sweep takes a little of many.
    const converted = moves.filter((move) =>
      move.asset === fall.asset && move.delta.isNegative() && move.at > fall.at - DAY_MS &&
      proceeds(move).length > 0
    );
    if (worthOf(converted, appraisal)?.below(SMALL_USD)) continue;
    const came = arrivals.slice(0, NAMED_MOVES).map(inWords).join(", ");
    return `${inWords(fall)} left as ${came} arrived, with no order, as by Binance's Convert`;
  }
}

/** What arrived for a fall: one coin of its worth, or several for all that fell with it. */
function proceedsOf(
  fall: Move,
  moves: readonly Move[],
  appraisal: Appraisal,
  factorFor: (sides: readonly Move[]) => Decimal,
): Move[] {
  // Binance itself swaps and rescales coins, while their markets are shut.
  const isOpen = ({ asset }: Move): boolean => appraisal.market(asset) === "open";
  if (!isOpen(fall)) return [];
  const falls = moves.filter((move) => move.delta.isNegative() && areTogether(move, fall));
  const arrivals = arrivalsWith(fall, moves).filter((rise) =>
    isOpen(rise) ||
    // A coin with no market was bought, unless it is Earn's receipt or the successor of a swap.
    (appraisal.market(rise.asset) === "none" && !rise.asset.startsWith("LD") && falls.every(isOpen))
  );
  const balance = (gone: readonly Move[], come: readonly Move[]): boolean => {
    const [given, got] = [worthOf(gone, appraisal), worthOf(come, appraisal)];
    if (given === undefined || got === undefined) return true;
    const factor = factorFor([...gone, ...come]);
    return given.atMost(got.times(factor)) && got.atMost(given.times(factor));
  };
  const single = arrivals.find((rise) => balance([fall], [rise]));
  if (single !== undefined) return [single];
  return balance(falls.filter(isOpen), arrivals) ? arrivals : [];
}

function arrivalsWith(fall: Move, moves: readonly Move[]): Move[] {
  return moves.filter((move) =>
    move.delta.isPositive() && move.asset !== fall.asset && areTogether(move, fall)
  );
}

function areTogether(a: Move, b: Move): boolean {
  return a.since <= b.at + TOGETHER_MS && b.since <= a.at + TOGETHER_MS;
}

/** Absent if any of them has no price. */
function worthOf(moves: readonly Move[], appraisal: Appraisal): Decimal | undefined {
  const priced = moves.flatMap((move) => appraisal.usd(move) ?? []);
  return priced.length === moves.length ? Decimal.sum(priced) : undefined;
}

function inWords({ asset, delta }: Move): string {
  return `${delta.abs().format()} ${asset}`;
}
