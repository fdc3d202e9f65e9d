import type { Run } from "../../world.ts";
import type { WorstCase } from "./bound.ts";
import type { Ledger, Position, Trade } from "./ledger.ts";
import { LossWatch } from "./loss_watch.ts";

/** How long a lost request or a broken stream may keep bonded from selling: one timeout. */
const TROUBLE_MS = 16_000;
/** The same for a start, which reads what has happened meanwhile. */
const START_MS = 2_000;
/** Less than any lot, and more than the error of adding floats. */
export const CRUMB = 1e-9;

/** What only the venue knows of a position. */
export interface Venue {
  now(): number;
  /** From a price to the sale that it calls for, where prices do not come at once. */
  readonly promptMs?: number;
  /** How much of it lies under a stop at the exchange. */
  underStops(position: Position): number;
  /** How much of that lies under one that does not trail. */
  underFixedStops(position: Position): number;
  /** Whether that much is too little for the exchange to take. */
  isDust(coin: string, quantity: number): boolean;
  /** How much more than the position the exchange itself has put up for sale. */
  overOffered(position: Position): number;
}

/** The promises of protection that hold at any venue. It is told of every trade and price. */
export class Oracle {
  readonly #running: LossWatch;
  readonly #down: LossWatch;
  readonly #watches: LossWatch[];
  #isDown = false;
  #isWaived = false;
  /** In a gap: how much of each position had no stop at its last move, and how far that fell. */
  readonly #lastMove = new Map<Position, { bare: number; fall: number }>();
  /** In a gap: what each position has gained under fixed stops. */
  readonly #unfollowed = new Map<Position, number>();

  constructor(
    private readonly ledger: Ledger,
    private readonly venue: Venue,
    private readonly run: Run,
    stated: WorstCase,
    stopShare: number,
  ) {
    this.#running = new LossWatch("Running", stated, stopShare, ledger, venue.now, venue.promptMs);
    this.#down = new LossWatch("Down", stated, stopShare, ledger, venue.now, venue.promptMs);
    this.#watches = [this.#running, this.#down];
  }

  /** How far back something may lie that a running bonded has had no chance to act on. */
  get unactedSince(): number {
    return this.#running.delay.since;
  }

  get openingEquity(): number {
    return this.#running.day.openingEquity;
  }

  /** Money that no trade has moved. A liquidation's fee is part of the jump that led to it. */
  earned(dollars: number, by: "funding" | "jumps"): void {
    for (const { day } of this.#watches) day[by] += Math.max(-dollars, 0);
    this.ledger.earn(dollars);
  }

  /** What the owner's own positions have gained is in the account too, and can be lost like a deposit. */
  ownerGained(dollars: number): void {
    for (const { day } of this.#watches) day.putIn = Math.max(day.putIn, dollars);
  }

  /** Someone else has traded or changed the agents' positions, and no bound allows for that. */
  waive(): void {
    this.#isWaived = true;
  }

  /** A buy lowers the stop of coins that a lost sale has kept from it. Their fall so far is a jump. */
  averagedDown(position: Position, price: number): void {
    for (const watch of this.#watches) watch.jumped(position, price);
  }

  entered(): void {
    for (const watch of this.#watches) watch.entered();
  }

  traded(trade: Trade): void {
    for (const watch of this.#watches) watch.trading(trade);
    this.ledger.book(trade);
    const position = this.ledger.position(trade.agent, trade.coin, trade.way);
    const over = -position.quantity;
    if (over <= CRUMB) return;
    if (over > this.venue.overOffered(position) + CRUMB) {
      this.run.fail(`nothing sold twice: ${over} ${trade.coin} more than ${trade.agent} had`);
    }
    this.run.count("sales that took an entry's fee from the owner's coins");
    this.ledger.book({ ...trade, coins: over, dollars: -over * trade.price });
    position.cost = 0;
  }

  /** Before the exchange acts on the new price. */
  repriced(coin: string, usd: number): void {
    const { ledger, venue } = this;
    this.checkLoss();
    if (this.#isDown) this.#noteUnfollowed(coin, usd);
    for (const position of ledger.positions) {
      if (position.coin !== coin || position.quantity <= 0) continue;
      const fall = Math.max(position.way * (ledger.prices.now(coin) - usd), 0);
      const bare = this.#bare(position);
      if (this.#isDown) this.#lastMove.set(position, { bare, fall });
      if (venue.isDust(coin, bare)) {
        for (const { day } of this.#watches) day.dust += bare * fall;
      } else if (this.#isDown) this.#down.day.uncovered += bare * fall;
    }
    ledger.prices.set(coin, usd, venue.now());
  }

  heldUp(forMs = TROUBLE_MS): void {
    if (!this.#isDown) this.#running.delay.holdUp(forMs);
    this.#down.delay.holdUp(forMs);
  }

  /** To the figure for a running bonded, all that happens while it is down is one jump. */
  stopped(): void {
    const { prices, positions } = this.ledger;
    for (const position of this.#isDown ? [] : positions) {
      const { coin, way } = position;
      const fall = way * (prices.bestSince(coin, this.#down.delay.since, way) - prices.now(coin));
      this.#lastMove.set(position, { bare: 0, fall });
    }
    this.#isDown = true;
    this.#running.delay.holdUp(Infinity);
  }

  started(): void {
    this.#countLeftBare();
    this.#lastMove.clear();
    this.#unfollowed.clear();
    this.#isDown = false;
    this.heldUp(START_MS);
  }

  checkLoss(): void {
    if (this.run.broken.length > 0 || this.#isWaived) return;
    this.#countLeftBare();
    const breaches = this.#watches.flatMap((watch) => watch.breach() ?? []);
    this.run.fail(...breaches.map((why) => `loss within the bound: ${why}`));
  }

  /** A bound that no run comes near would prove nothing. */
  countClosest(): void {
    for (const [name, { closest }] of [["Running", this.#running], ["Down", this.#down]] as const) {
      if (closest > 0.5) this.run.count(`runs that lost over 50% of lossWhile${name}`);
      if (closest > 0.9) this.run.count(`runs that lost over 90% of lossWhile${name}`);
    }
  }

  #noteUnfollowed(coin: string, usd: number): void {
    const { day } = this.#down;
    day.unfollowed = Math.max(day.unfollowed, this.#unfollowed.values().reduce((a, b) => a + b, 0));
    for (const position of this.ledger.positions.filter((one) => one.coin === coin)) {
      const fixed = Math.min(this.venue.underFixedStops(position), position.quantity);
      const gain = fixed * position.way * (usd - this.ledger.prices.now(coin));
      this.#unfollowed.set(position, Math.max((this.#unfollowed.get(position) ?? 0) + gain, 0));
    }
  }

  #bare(position: Position): number {
    return Math.max(position.quantity - this.venue.underStops(position), 0);
  }

  /** A fall can leave coins with no stop, as on a thin book, and no bonded there to sell them. */
  #countLeftBare(): void {
    for (const [position, move] of this.#lastMove) {
      const more = Math.max(this.#bare(position) - move.bare, 0);
      this.#down.day.uncovered += more * move.fall;
      move.bare += more;
    }
  }
}
