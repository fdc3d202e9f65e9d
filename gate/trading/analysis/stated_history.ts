import { inScope, type Scope } from "../../../dsl/mod.ts";
import { Decimal, DOLLAR_ASSETS } from "../../../exchange/mod.ts";
import type { Commitment, History, Metric, Peak, Position } from "../../../recon/mod.ts";
import type { Moment, Portfolio } from "../portfolio.ts";

/** Something that an agent did. `entry` is one of the orders that make the usual size. */
export interface Deed {
  readonly kind: Metric | "repeats" | "entry";
  readonly amount: Decimal;
  readonly agent: string;
  readonly symbol: string;
  readonly at: number;
}

export interface Statement {
  readonly moment: Moment;
  readonly burned: boolean;
  readonly halted: boolean;
  /** The owner's own holdings, which positions come on top of. */
  readonly balances: ReadonlyMap<string, Decimal>;
  readonly positions: readonly Position[];
  readonly commitments: readonly Commitment[];
  readonly deeds: readonly Deed[];
  /** The fingerprint of the order that `repeats` are of. */
  readonly repeated: string;
  readonly peakEquity: Decimal | undefined;
}

/**
 * A book made of stated facts. Every window began with today's balance, and with each position
 * worth what it cost.
 */
export abstract class StatedHistory<Stated extends Statement = Statement> implements History {
  readonly burn: string | undefined;
  readonly halt: string | undefined;
  readonly balance: Decimal;

  constructor(protected readonly stated: Stated) {
    this.burn = stated.burned ? "given burned" : undefined;
    this.halt = stated.halted ? "given halted" : undefined;
    this.balance = Decimal.sum(DOLLAR_ASSETS.flatMap((asset) => stated.balances.get(asset) ?? []));
  }

  abstract holding(asset: string): { total: Decimal; free: Decimal };
  abstract equityAt(): Decimal;
  abstract assetsOf(scope: Scope): readonly string[] | undefined;
  protected abstract portfolio(): Portfolio;

  isRevoked(): boolean {
    return false;
  }

  positions(): Stated["positions"] {
    return this.stated.positions;
  }

  positionsIn(asset: string): readonly Position[] {
    return this.positions().filter((position) => position.asset === asset);
  }

  commitments(): readonly Commitment[] {
    return this.stated.commitments;
  }

  total(metric: Metric, scope: Scope, since: number): Decimal {
    return Decimal.sum(this.#amounts(metric, scope, since));
  }

  repeats(fingerprint: string, scope: Scope, since: number): number {
    if (fingerprint !== this.stated.repeated) return 0;
    return Number(String(Decimal.sum(this.#amounts("repeats", scope, since))));
  }

  recentEntries(scope: Scope): readonly Decimal[] {
    return this.#amounts("entry", scope, -Infinity).slice(-20);
  }

  balanceAt(): Decimal {
    return this.balance;
  }

  unrealisedAt(): Decimal {
    return Decimal.ZERO;
  }

  /** Unless a peak is stated, it came just before the stated losses. */
  peak(scope: Scope): Peak {
    const portfolio = this.portfolio();
    const equity = portfolio.leastEquity();
    const { gain: onPaper } = portfolio.unrealised(portfolio.holders(scope));
    const gain = onPaper.plus(this.total("realised", scope, -Infinity));
    const fall = Decimal.max(this.stated.peakEquity?.minus(equity) ?? gain.negated(), Decimal.ZERO);
    return { gain: gain.plus(fall), equity: equity.plus(fall) };
  }

  #amounts(kind: Deed["kind"], scope: Scope, since: number): Decimal[] {
    return this.stated.deeds
      .filter((deed) => deed.kind === kind && deed.at >= since)
      .filter(({ agent, symbol }) => inScope(scope, agent, symbol))
      .map(({ amount }) => amount);
  }
}
