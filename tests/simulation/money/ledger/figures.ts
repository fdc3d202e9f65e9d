import type { Entry, Ledger } from "./ledger.ts";
import { DOLLARS } from "./ledger.ts";
import { governs, type Limit } from "./limit.ts";
import {
  atLeastZero,
  CENT,
  exactly,
  hull,
  minus,
  plus,
  type Range,
  spanning,
  sum,
  times,
  total,
} from "./range.ts";

/** bonded takes the exchange's time to within a round trip. */
const CLOCK_ERROR_MS = 100;

/** A limit's figure, and the dollars at which it is reached. */
export interface Figure {
  readonly used: Range;
  readonly bound: Range;
}

export const surelyReached = ({ used, bound }: Figure): boolean => used.least > bound.most + CENT;

type Scope = Pick<Limit, "agent" | "assets">;
const EVERYONE: Scope = {};

/** The account at one time, at the prices that bonded may have for it. */
class View {
  readonly #prices = new Map<string, Range>();
  readonly #gains = new Map<Scope, Range>();
  #capital: Range | undefined;

  /** A `fleeting` one may have passed before bonded could see it. */
  constructor(
    readonly entry: Entry,
    readonly at: number,
    private readonly priceOf: (asset: string) => Range,
    readonly fleeting = false,
    private readonly undatedUsd = 0,
  ) {}

  price(asset: string): Range {
    return this.#prices.getOrInsertComputed(asset, this.priceOf);
  }

  realised(scope: Scope): Range {
    return exactly(sum(this.#holdings(scope).map(({ realised }) => realised)));
  }

  gain(scope: Scope): Range {
    return this.#gains.getOrInsertComputed(scope, () => this.#gain(scope));
  }

  #gain(scope: Scope): Range {
    return total(
      this.#holdings(scope).map(({ asset, quantity, cost, realised, departed }) =>
        plus(times(this.price(asset), quantity), exactly(realised + departed - cost))
      ),
    );
  }

  /** Equity less all gains: what has been put in. */
  get capital(): Range {
    return this.#capital ??= this.#putIn();
  }

  #putIn(): Range {
    const { cash, holdings } = this.entry;
    const owners = cash.map(({ asset, balance }) => {
      const agents = this.#holdings({ assets: [asset] }).map(({ quantity }) => quantity);
      return times(this.price(asset), balance - sum(agents));
    });
    const paid = sum(holdings.map(({ cost, realised, departed }) => cost - realised - departed));
    return plus(total(owners), spanning([paid - this.undatedUsd, paid + this.undatedUsd]));
  }

  get equity(): Range {
    return plus(this.capital, this.gain(EVERYONE));
  }

  #holdings({ agent, assets }: Scope) {
    return this.entry.holdings.filter((one) =>
      (agent ?? one.agent) === one.agent && (assets?.includes(one.asset) ?? true)
    );
  }
}

/** What each limit's figure is, worked out afresh from the whole of the ledger. */
export class Figures {
  /** Each entry but the last, as it began and as it ended. */
  readonly #past: View[] = [];

  constructor(private readonly ledger: Ledger, private readonly now: () => number) {}

  present(limit: Limit): Figure {
    const [{ entries, prices }, now] = [this.ledger, this.now()];
    const view = new View(entries.at(-1)!, now, (asset) =>
      // A dollar coin counts at what the log says of it.
      DOLLARS.includes(asset) ? prices.logged(asset, now) : prices.read(asset, now));
    if (limit.measure === "drawdown") return this.#drawdown(limit, view);
    if (limit.measure !== "volume" && limit.measure !== "fees") {
      return lossBetween(limit, this.#starts(limit), view);
    }
    const { measure } = limit;
    const since = (start: number) =>
      this.ledger.fills.filter((fill) => fill.at >= start && governs(limit, fill))
        .map((fill) => fill[measure]);
    const totals = this.#startTimes(limit).map((start) => sum(since(start)));
    return { used: spanning(totals), bound: exactly(limit.size) };
  }

  /** What the figure has been earlier in the window, for a limit that stays reached. */
  earlier(limit: Limit): (Figure & { fleeting: boolean })[] {
    if (!limit.window.calendar || !limit.measure.endsWith("loss")) return [];
    // Just at midnight, bonded may be in either day.
    const [starts, times] = [this.#starts(limit), this.#startTimes(limit)];
    return this.#views().filter(({ at }) => at >= Math.min(...times)).map((view) => ({
      ...lossBetween(limit, starts, view),
      fleeting: view.fleeting || view.at < Math.max(...times),
    }));
  }

  /** Whether no price that bonded may have had would leave room under the limit. */
  stops(limit: Limit): boolean {
    return surelyReached(this.present(limit)) ||
      this.earlier(limit).some((figure) => !figure.fleeting && surelyReached(figure));
  }

  #drawdown(limit: Limit, now: View): Figure {
    const views = this.#views();
    const gains = views.map((view) => view.gain(limit));
    const lasting = gains.filter((_, index) => !views[index]!.fleeting);
    const peak = { least: Math.max(...lasting.map(({ least }) => least)), most: hull(gains).most };
    // Each part of the fall is a share of the peak's equity, rescaled by the transfers before it.
    let scaled: Range | undefined;
    const bases = views.flatMap((view, index) => {
      if (scaled) scaled = rescaled(scaled, views[index - 1]!, view);
      if (gains[index]!.most >= peak.least - CENT) {
        scaled = hull([scaled ?? view.equity, view.equity]);
      }
      return scaled ?? [];
    });
    return {
      used: atLeastZero(minus(peak, now.gain(limit))),
      bound: times(hull(bases), limit.size / 100),
    };
  }

  #startTimes({ window }: Limit): number[] {
    return [-CLOCK_ERROR_MS, CLOCK_ERROR_MS].flatMap((error) => {
      const start = window.start(this.now() + error);
      return window.calendar ? [start] : [start, start - error];
    });
  }

  #starts(limit: Limit): View[] {
    return [...new Set(this.#startTimes(limit))].map((start) =>
      this.#view(this.ledger.entryAt(start - 1), start)
    );
  }

  #views(): View[] {
    const { entries } = this.ledger;
    const both = (entry: Entry, until: number) => [
      this.#view(entry, entry.at, true),
      this.#view(entry, Math.max(until - 1, entry.at), until - entry.at <= CLOCK_ERROR_MS),
    ];
    for (let next = this.#past.length / 2 + 1; next < entries.length; next++) {
      this.#past.push(...both(entries[next - 1]!, entries[next]!.at));
    }
    return [...this.#past, ...both(entries.at(-1)!, this.now())];
  }

  #view(entry: Entry, at: number, fleeting = false): View {
    const { ledger, ledger: { prices } } = this;
    // What a peg did in a gap to the owner's own dollars counts, like a transfer, from the next start.
    const undated = entry.cash.map(({ asset, balance }, index) => {
      const gap = prices.swingInGap(asset, at);
      return gap ? gap.swing * Math.max(balance, ledger.entryAt(gap.from).cash[index]!.balance) : 0;
    });
    return new View(entry, at, (asset) => prices.logged(asset, at), fleeting, sum(undated));
  }
}

function lossBetween(limit: Limit, starts: readonly View[], end: View): Figure {
  const realised = limit.measure === "realised loss";
  const gain = (view: View) => realised ? view.realised(limit) : view.gain(limit);
  const used = atLeastZero(minus(hull(starts.map(gain)), gain(end)));
  if (!limit.percent) return { used, bound: exactly(limit.size) };
  const bases = starts.map((start) =>
    realised ? balanceBase(start, end) : plus(end.capital, start.gain(EVERYONE))
  );
  return { used, bound: times(atLeastZero(hull(bases)), limit.size / 100) };
}

/** The dollar coins of the window's start, with those that have come and gone, at today's pegs. */
function balanceBase(start: View, end: View): Range {
  return total(
    start.entry.cash.map(({ asset, balance, transferred }, index) =>
      times(end.price(asset), balance + end.entry.cash[index]!.transferred - transferred)
    ),
  );
}

/** Money that comes or goes changes a base by the same share as it changes the equity. */
function rescaled(base: Range, before: View, after: View): Range {
  const [was, is] = [before.capital, after.capital];
  if (was.least === is.least && was.most === is.most) return base;
  const [flow, equity] = [minus(is, was), after.equity];
  const factors = [flow.least, flow.most].flatMap((moved) =>
    [equity.least, equity.most].map((usd) => usd / (usd - moved))
  );
  return hull(factors.map((factor) => times(base, factor)));
}
