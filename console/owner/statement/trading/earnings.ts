// What the agents gained in a period, by the same accounts that the limits read.

import { Decimal, isDollar } from "../../../../exchange/mod.ts";
import type { PositionSide } from "../../../../exchange/values/order.ts";
import type { LotEvent, LotWatcher, Trade } from "../../../../recon/book/trading/lot_watcher.ts";
import { daysOf, isWithin, type Period } from "../period.ts";
import { DailyPrices } from "./daily_prices.ts";
import { type Holding, holdingInstead } from "./holding_instead.ts";

export interface Gains {
  readonly fills: number;
  readonly volumeUsd: Decimal;
  readonly feesUsd: Decimal;
  /** Only on contracts. Funding is what was received, less what was paid. */
  readonly fundingUsd?: Decimal;
  readonly liquidationFeesUsd?: Decimal;
  readonly realisedUsd: Decimal;
  /** How the gain on what was still held has changed. */
  readonly unrealisedUsd: Decimal;
  /** Those two together. Fees are taken off already. */
  readonly gainUsd: Decimal;
}

export interface CoinGains extends Gains {
  readonly agent: string;
  readonly asset: string;
  readonly side?: PositionSide;
  /** The markets on which the agent has traded it. */
  readonly symbols: readonly string[];
}

export interface Earned {
  readonly total: Gains;
  readonly gains: readonly CoinGains[];
  readonly days: readonly { readonly day: string; readonly gainUsd: Decimal }[];
  readonly holding: readonly Holding[];
}

type Move = Parameters<LotWatcher["moved"]>[0];

/** One agent's dealings in one asset. */
interface Account extends Pick<CoinGains, "agent" | "asset" | "side"> {
  readonly symbols: Set<string>;
  /** The lot as the period begins, and how it moves within it. */
  quantity: Decimal;
  paid: Decimal;
  readonly moves: Move[];
  fills: number;
  volumeUsd: Decimal;
  feesUsd: Decimal;
  fundingUsd: Decimal;
  liquidationFeesUsd: Decimal;
  realisedUsd: Decimal;
}

export class Earnings implements LotWatcher {
  readonly #accounts = new Map<string, Account>();
  readonly #prices: DailyPrices;
  readonly #rescaled = new Set<string>();

  constructor(private readonly period: Period) {
    this.#prices = new DailyPrices(period.zone);
  }

  traded(agent: string, fill: Trade, at: number, side?: PositionSide): void {
    const account = this.#of({ agent, asset: fill.base, side });
    if (at < this.period.end) account.symbols.add(fill.symbol);
    if (!isWithin(this.period, at)) return;
    if (!fill.isRest) account.fills++;
    account.volumeUsd = account.volumeUsd.plus(fill.usd);
    account.feesUsd = account.feesUsd.plus(fill.feeUsd);
  }

  moved(move: Move): void {
    const account = this.#of(move);
    if (isWithin(this.period, move.at)) account.moves.push(move);
    else if (move.at < this.period.start) {
      account.quantity = account.quantity.plus(move.quantity);
      account.paid = account.paid.plus(move.paid);
    }
  }

  closed(sale: Parameters<LotWatcher["closed"]>[0]): void {
    this.#realise(sale, sale.proceeds.minus(sale.cost));
  }

  charged(fee: Parameters<LotWatcher["charged"]>[0]): void {
    const [account, { kind, usd, at }] = [this.#of(fee), fee];
    this.#realise(fee, usd.negated());
    if (!isWithin(this.period, at)) return;
    if (kind === "funding") account.fundingUsd = account.fundingUsd.minus(usd);
    else if (kind === "insurance") {
      account.liquidationFeesUsd = account.liquidationFeesUsd.plus(usd);
    } else if (kind === "other") account.feesUsd = account.feesUsd.plus(usd);
  }

  priced(asset: string, usd: Decimal, at: number): void {
    this.#prices.set(asset, usd, at);
  }

  rescaled(asset: string, at: number): void {
    if (isWithin(this.period, at)) this.#rescaled.add(asset);
  }

  /** `covered` is the part of the period that the log reaches over. */
  total(covered: Period): Earned {
    const days = [...daysOf(covered)];
    const times = [this.period.start, ...days.map(({ end }) => end)];
    const accounts = [...this.#accounts.entries()].sort(([a], [b]) => a < b ? -1 : 1)
      .map(([, account]) => ({ account, daily: this.#gainsBetween(account, times) }));
    const all = accounts.map(({ account, daily }): CoinGains => {
      const { agent, asset, symbols, fills, volumeUsd, feesUsd, realisedUsd } = account;
      const { side, fundingUsd, liquidationFeesUsd } = account;
      const gainUsd = Decimal.sum(daily);
      return {
        ...{ agent, asset, symbols: [...symbols].sort(), fills, volumeUsd, feesUsd },
        ...side && { side, symbols: [asset], fundingUsd, liquidationFeesUsd },
        ...{ realisedUsd, unrealisedUsd: gainUsd.minus(realisedUsd), gainUsd },
      };
    });
    const coins = accounts.map(({ account }) => account)
      .filter(({ asset, side }) => !side && !isDollar(asset) && !this.#rescaled.has(asset));
    return {
      total: sumOf(all),
      gains: all.filter(({ fills, realisedUsd, gainUsd }) =>
        fills > 0 || [realisedUsd, gainUsd].some((usd) => !usd.rounded(2).isZero())
      ),
      days: days.map(({ day }, index) => ({
        day,
        gainUsd: Decimal.sum(accounts.flatMap(({ daily }) => daily[index] ?? [])),
      })),
      holding: [...Map.groupBy(coins, ({ asset }) => asset)].flatMap(([asset, lots]) =>
        holdingInstead(asset, lots, {
          first: this.#prices.before(asset, covered.start),
          last: this.#prices.before(asset, covered.end),
          gainUsd: sumOf(all.filter((one) => one.asset === asset)).gainUsd,
        }) ?? []
      ),
    };
  }

  /** What the lot gained from each of these times to the next. */
  #gainsBetween(account: Account, times: readonly number[]): Decimal[] {
    const latestFirst = account.moves.toSorted((a, b) => b.at - a.at);
    let { quantity, paid } = account;
    const levels = times.map((time) => {
      for (let move; (move = latestFirst.at(-1)) && move.at < time; latestFirst.pop()) {
        [quantity, paid] = [quantity.plus(move.quantity), paid.plus(move.paid)];
      }
      const price = quantity.isZero() ? quantity : this.#prices.before(account.asset, time)?.usd;
      return price?.times(quantity).minus(paid) ?? Decimal.ZERO;
    });
    return levels.slice(1).map((level, index) => level.minus(levels[index] ?? level));
  }

  #realise(event: LotEvent, usd: Decimal): void {
    const account = this.#of(event);
    if (isWithin(this.period, event.at)) account.realisedUsd = account.realisedUsd.plus(usd);
  }

  #of({ agent, asset, side }: Omit<LotEvent, "at">): Account {
    const { ZERO } = Decimal;
    return this.#accounts.getOrInsertComputed(`${agent} ${asset} ${side}`, () => ({
      ...{ agent, asset, side, symbols: new Set(), quantity: ZERO, paid: ZERO, moves: [] },
      ...{ fills: 0, volumeUsd: ZERO, feesUsd: ZERO, realisedUsd: ZERO },
      ...{ fundingUsd: ZERO, liquidationFeesUsd: ZERO },
    }));
  }
}

export function sumOf(gains: readonly Gains[]): Gains {
  const sum = (field: Exclude<keyof Gains, "fills">): Decimal =>
    Decimal.sum(gains.flatMap((one) => one[field] ?? []));
  return {
    fills: gains.reduce((count, { fills }) => count + fills, 0),
    volumeUsd: sum("volumeUsd"),
    feesUsd: sum("feesUsd"),
    ...gains.some(({ fundingUsd }) => fundingUsd) &&
      { fundingUsd: sum("fundingUsd"), liquidationFeesUsd: sum("liquidationFeesUsd") },
    realisedUsd: sum("realisedUsd"),
    unrealisedUsd: sum("unrealisedUsd"),
    gainUsd: sum("gainUsd"),
  };
}
