import { type Day, inDollars, leftOut, type WorstCase } from "./bound.ts";
import { Delay } from "./delay.ts";
import type { Ledger, Position, Trade } from "./ledger.ts";

export const DAY_MS = 24 * 3_600_000;
const CENT = 0.01;

/**
 * Holds each day's loss against one of the two stated figures.
 *
 * A jump is measured, not assumed. A sale counts at the best price of the moments before it, and
 * so does what is still held. A fall is thus excused only if the coins are sold at once.
 */
export class LossWatch {
  readonly delay: Delay;
  /** The largest share of the figure that a day has lost, beyond what its conditions leave out. */
  closest = 0;
  #day!: Day;
  #date = -1;
  #equityAtEntry: number;

  constructor(
    private readonly when: "Running" | "Down",
    private readonly stated: WorstCase,
    private readonly stopShare: number,
    private readonly ledger: Ledger,
    private readonly now: () => number,
    promptMs?: number,
  ) {
    if (stated.lossZone !== "UTC") throw new Error("The oracle's days are those of UTC");
    this.delay = new Delay(now, promptMs);
    this.#equityAtEntry = ledger.equity();
  }

  /** To be asked for before each trade and price, so that a day opens on what stood at midnight. */
  get day(): Day {
    const date = Math.floor(this.now() / DAY_MS);
    if (date === this.#date) return this.#day;
    const openingEquity = this.ledger.equity();
    this.#date = date;
    return this.#day = {
      ...{ openingEquity, jumps: 0, dust: 0, uncovered: 0, grown: 0, overCost: 0, funding: 0 },
      ...{ putIn: 0, unfollowed: 0 },
      openGains: this.#openGains(),
      risen: Math.max(openingEquity - this.#equityAtEntry, 0),
    };
  }

  entered(): void {
    this.day.openGains = Math.max(this.day.openGains, this.#openGains());
    this.#equityAtEntry = this.ledger.equity();
  }

  /** Before the ledger has it. */
  trading({ coin, way = 1, coins, price }: Trade): void {
    const away = coins < 0
      ? this.#best({ coin, way }) - price
      : price - this.ledger.prices.now(coin);
    this.day.jumps += Math.max(way * away, 0) * Math.abs(coins);
  }

  jumped(position: Position, price: number): void {
    const best = this.#best(position);
    if (price < best * (1 - this.stopShare)) this.day.jumps += (best - price) * position.quantity;
  }

  breach(): string | undefined {
    const { day, ledger, stated, when } = this;
    const mayHold = inDollars(stated.heldAtOnce, day.openingEquity);
    day.grown = Math.max(day.grown, ledger.held(this.#best) - mayHold);
    day.overCost = Math.max(day.overCost, ledger.sum(({ cost }) => Math.max(-cost, 0)) - mayHold);
    const bound = inDollars(stated[`lossWhile${when}`], day.openingEquity + day.putIn);
    const lost = day.openingEquity - ledger.equity(this.#best);
    const excused = leftOut(stated.lossConditions[`while${when}`], day, this.stopShare);
    this.closest = Math.max(this.closest, (lost - excused) / bound);
    if (lost - excused <= bound + CENT) return undefined;
    return `the day has lost ${lost.toFixed(2)}, where lossWhile${when} is ${bound.toFixed(2)} ` +
      `and its conditions leave out ${excused.toFixed(2)}`;
  }

  readonly #best = ({ coin, way }: { coin: string; way: number }) =>
    this.ledger.prices.bestSince(coin, this.delay.since, way);

  #openGains(): number {
    return this.ledger.sum((one) =>
      Math.max(one.way * one.quantity * this.#best(one) - one.cost, 0)
    );
  }
}
