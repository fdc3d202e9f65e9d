// When positions are to be closed, and when that is over. The server and `reflect` both ask this.

import type { Decimal } from "../../../exchange/mod.ts";
import {
  type Holders,
  isHeldBy,
  type Position,
  type TradingLedger,
} from "../../../recon/book/trading/history.ts";
import type { OrderRequest } from "../../../recon/book/trading/order_request.ts";
import {
  closes,
  type ClosingLimit,
  endsInClosing,
} from "../../../recon/book/trading/protection.ts";
import type { Entry } from "../../../recon/records/records.ts";
import { hasReached } from "../../clauses/limit.ts";
import type { Reading } from "../../clauses/meaning.ts";
import { dollars, lineOf } from "../../clauses/wording.ts";
import type { Step } from "../../verdict/plan.ts";
import { stillReached } from "../clauses/loss_limit.ts";
import { openEntries } from "../entries.ts";
import type { Portfolio } from "../portfolio.ts";
import { unbookedPositions } from "./unbooked.ts";

type AnyStep = Pick<Step, "clause" | "index" | "read"> & {
  meaning: Pick<Step["meaning"], "gauge">;
};

export interface ReachedLimit {
  readonly clause: ClosingLimit;
  readonly index: number;
  readonly reading: Reading & { readonly used: Decimal };
}

/** The limits with `else close` that are reached, and those that cannot be told for want of a price. */
export function readClosingLimits(
  steps: readonly AnyStep[],
  portfolio: Portfolio,
): { reached: ReachedLimit[]; unknown: number[] } {
  const [reached, unknown]: [ReachedLimit[], number[]] = [[], []];
  for (const step of steps) {
    const { clause, index } = step;
    if (!closes(clause)) continue;
    const known = step.read(portfolio);
    const blind = known.unpriced && portfolio.moment.gapUnpriced;
    const reading = blind ? step.read(sinceGaps(portfolio, clause)) : known;
    const level = reading.unpriced ? undefined : step.meaning.gauge?.(clause, reading);
    if (level && hasReached(level.used, level.limit)) {
      reached.push({ clause, index, reading: { ...reading, used: level.used } });
    } else if (level === undefined || blind) unknown.push(index);
  }
  return { reached, unknown };
}

/** While a gap's prices cannot be read, a window that begins in it is counted from its end. */
function sinceGaps(portfolio: Portfolio, clause: ClosingLimit): Portfolio {
  const start = "window" in clause ? portfolio.start(clause.window) : Infinity;
  const ends = [...portfolio.history.gaps?.values() ?? []]
    .filter(({ from, through }) => from <= start && start <= through).map(({ through }) =>
      through + 1
    );
  return portfolio.at({ ...portfolio.moment, gapUnpriced: undefined, since: Math.max(...ends) });
}

/** The records that begin and end closings now. `isLeft` says whether more than dust of one is. */
export function closingEntries(
  steps: readonly AnyStep[],
  portfolio: Portfolio,
  ledger: TradingLedger,
  isLeft: (position: Position) => boolean,
): Entry<"limit_reached" | "closing" | "closed">[] {
  const { reached, unknown } = readClosingLimits(steps, portfolio);
  const { closings } = ledger.protection;
  const anyLeft = (holders: Holders): boolean =>
    ledger.positions().some((position) => isHeldBy(holders, position) && isLeft(position)) ||
    unbookedPositions(ledger).some((position) => isHeldBy(holders, position));

  const begun = reached.flatMap((limit) => {
    const { clause, index, reading } = limit;
    const holders = portfolio.holders(clause.scope);
    const begins = !closings.some((one) => one.clause === index) && anyLeft(holders);
    const reason = `${lineOf(clause)} (${clause.text}) is reached, at ${dollars(reading.used)}`;
    const { agent, assets } = holders;
    return [
      ...stillReached(clause, portfolio) ? [] : [reachedEntry(limit, portfolio)],
      ...begins
        ? [{ type: "closing", agent, assets: assets?.slice(), reason, clause: index } as const]
        : [],
    ];
  });
  const floors = floorClosings(steps, portfolio).filter((one) =>
    anyLeft(one) && !closings.some(({ clause }) => clause === one.clause)
  );
  const ended = closings.flatMap((closing): Entry<"limit_reached" | "closed">[] => {
    const limit = reached.find(({ index }) => index === closing.clause);
    if (
      closing.clause !== undefined && !closing.moment && !limit && !unknown.includes(closing.clause)
    ) {
      return [{ type: "closed", closing: closing.seq, ...anyLeft(closing) && { lifted: true } }];
    }
    if (anyLeft(closing) || openEntries(ledger).some((one) => isClosedBy(closing, one))) return [];
    // The sales may have made the loss worse, and a wider limit is held against the worst.
    const worse = limit && stillReached(limit.clause, portfolio)?.used?.below(limit.reading.used);
    return [...worse ? [reachedEntry(limit, portfolio)] : [], {
      type: "closed",
      closing: closing.seq,
    }];
  });
  return [...begun, ...floors, ...ended];
}

/** A minimum with `else close` does not stay reached, but its closing goes on once it has begun. */
export function floorClosings(steps: readonly AnyStep[], portfolio: Portfolio): Entry<"closing">[] {
  return steps.filter(({ clause }) => endsInClosing(clause) && !closes(clause)).flatMap((step) => {
    const { clause, index } = step;
    const level = step.meaning.gauge?.(clause, step.read(portfolio));
    if (!level?.used.below(level.limit)) return [];
    const [{ agent, assets }, { now, usd }] = [portfolio.holders(clause.scope), portfolio.moment];
    const reason = `${lineOf(clause)} (${clause.text}) is reached, at ${
      level.used.format(2)
    }${level.unit}`;
    return [{
      type: "closing",
      agent,
      assets: assets?.slice(),
      reason,
      clause: index,
      moment: { now, usd },
    }];
  });
}

/** Whether an entry is among those that a closing cancels. */
export function isClosedBy(closing: Holders, { agent, order }: OrderRequest): boolean {
  return [order.gets, order.gives].some(({ asset }) => isHeldBy(closing, { agent, asset }));
}

export function reachedEntry(
  { clause, index, reading: { used, base } }: ReachedLimit,
  portfolio: Portfolio,
): Entry<"limit_reached"> {
  const { now, usd } = portfolio.moment;
  const first = stillReached(clause, portfolio) && portfolio.history.reached?.(clause)?.at;
  const moment = { now, usd };
  return { type: "limit_reached", clause: index, loss: used, base, at: first ?? now, moment };
}
