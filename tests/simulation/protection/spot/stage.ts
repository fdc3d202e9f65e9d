import { DEFAULT_QUIRKS, type Fault, Simulator } from "../../../../exchange/sim/mod.ts";
import type { LogRecord } from "../../../../recon/mod.ts";
import type { Connection } from "../../../support/venues/mod.ts";
import { d, mandateWith, venue } from "../../../support/venues/spot.ts";
import type { Step } from "../../plot.ts";
import type { Served } from "../../stage.ts";
import { summary } from "../../trading/summary.ts";
import { drawProtection } from "../mandate.ts";
import { LostReplies } from "../lost_replies.ts";
import { Ledger } from "../oracle/ledger.ts";
import type { Oracle } from "../oracle/oracle.ts";
import { ProtectionStage } from "../stage.ts";
import { Account } from "./account.ts";
import { Agents } from "./agents.ts";
import { amount, type Coin, coinOf, COINS, DOLLARS, drawListings, symbolOf } from "./listings.ts";

const WRITES = [
  "order.place",
  "order.place",
  "order.cancel",
  "order.cancelReplace",
  "order.cancelReplace",
  "orderList.place.oco",
  "orderList.place.opo",
];
const LOSSES: readonly Fault[] = [
  { effect: "drop" },
  { effect: "garble" },
  { effect: "hang" },
  { effect: "delay", ms: 2_000 },
  { effect: "error", code: -1007 },
];

/** One run's Spot account, and all that can go wrong with it. */
export class Stage extends ProtectionStage {
  protected readonly kind = "binance";
  readonly coins = Object.keys(COINS);
  readonly protection = drawProtection(this.dice);
  readonly ledger = new Ledger(DOLLARS);
  readonly simulator: Simulator;
  readonly oracle: Account;
  readonly promises: Oracle;
  readonly #agents = new Agents(this);
  /** The stream shares the orders' connection, and a frame that cannot be read may have been an event. */
  readonly #lost = new LostReplies(this, () => this.oracle.streamLost());

  constructor(seed: number) {
    super(seed);
    const { dice } = this;
    this.simulator = new Simulator({
      clock: this.clock.steady,
      random: dice.random,
      quirks: Object.fromEntries(
        Object.keys(DEFAULT_QUIRKS).map((name) => [name, dice.chance(0.5)]),
      ),
      listings: drawListings(dice),
      balances: {
        ...Object.fromEntries(this.coins.map((coin) => [coin, String(COINS[coin].owned)])),
        ...{ USDT: String(DOLLARS), BNB: "1" },
      },
      feesInBnb: dice.chance(0.3),
      conditions: { eventLagMs: dice.pick([0, 0, 50]), duplicateEvents: dice.chance(0.2) },
    });
    this.machine.medium.syncLatencyMs = dice.pick([0, 3, 20]);
    for (const coin of this.coins) {
      this.ledger.prices.set(coin, COINS[coin].price, -Infinity);
      if (dice.chance(0.25)) this.#thinBook(coin);
    }
    this.oracle = new Account(this);
    this.promises = this.oracleFor(this.oracle);
  }

  get core() {
    return this.simulator.core;
  }

  override async start(): Promise<Served> {
    const server = await super.start();
    server.journal.listen((record) => this.oracle.logged(record));
    this.oracle.streamLost();
    return server;
  }

  setPrice(coin: string, usd: number, volumeUsd = this.dice.chance(0.3) ? 90 : undefined): void {
    const { core, promises } = this;
    const [symbol, price] = [symbolOf(coin), d(usd.toFixed(COINS[coin].places))];
    promises.repriced(coin, amount(price));
    core.setPrice(symbol, price, volumeUsd && this.#lots(coin, volumeUsd));
  }

  trade(): void {
    this.#agents.trade();
  }

  pileIn(coin: string): void {
    this.#agents.pileIn(coin as Coin);
  }

  troubles(): Step[][] {
    return [
      [[1.5, () => this.#loseReply()]],
      [[0.4, () => this.#breakAccountStream()], [0.2, () => this.#breakPriceStream()]],
      [[1, () => this.#fillInPart()], [0.2, () => this.#endOrder()]],
    ];
  }

  endTroubles(): void {
    this.#lost.end();
  }

  protected connect(): Connection {
    const meddle = () => {
      this.messageCrosses();
      return undefined;
    };
    return venue.connect(this.simulator, this.clock, { random: this.dice.random, meddle });
  }

  protected describe(record: LogRecord): string {
    return summary(record);
  }

  protected venueNow(): number {
    return this.core.now();
  }

  protected mandate(): string {
    const { agentsMayStop, lines } = this.protection;
    return mandateWith([
      `allow symbols ${this.coins.map(symbolOf).join(", ")}`,
      "allow sides buy, exit",
      `allow types limit, market, maker${agentsMayStop ? ", stop, oco" : ""}`,
      "max order 1_500 USD",
      "always allow exits",
      ...lines,
    ]);
  }

  #lots(coin: string, usd: number): string {
    return (usd / this.ledger.prices.now(coin)).toFixed(COINS[coin].lotPlaces);
  }

  /** A large order walks four levels, and then ends with the rest unfilled. */
  #thinBook(coin: string): void {
    const levels = Array(4).fill(this.#lots(coin, 300));
    this.core.setBook(symbolOf(coin), { levels, levelGap: "0.002" });
  }

  #loseReply(): void {
    const { dice } = this;
    this.#lost.plan({ on: dice.pick(WRITES), acts: dice.chance(0.7), ...dice.pick(LOSSES) });
  }

  #breakAccountStream(): void {
    const { clock, core, dice, run, simulator } = this;
    const trouble = dice.pick(["cut", "terminate", "shutdown"]);
    const stream = core.conditions.stream = dice.pick(["live", "refused", "down"]);
    run.note(`the account's stream is struck by ${trouble}, and is then ${stream}`);
    run.count("streams broken");
    simulator.disturbStreams(trouble);
    this.oracle.streamLost();
    this.promises.heldUp();
    clock.after(dice.between(500, 6_000), () => core.conditions.stream = "live");
  }

  #breakPriceStream(): void {
    const { dice, run, simulator } = this;
    const trouble = dice.pick(["cut", "freeze"]);
    run.note(`the stream of prices is struck by ${trouble}`);
    run.count("streams broken");
    simulator.marketStreams.disturb(trouble);
    this.promises.heldUp();
  }

  /** The market comes to a resting order, and takes a part of it. */
  #fillInPart(): void {
    const { core, dice } = this;
    const resting = [...core.open].filter(({ workingTime }) => workingTime !== undefined);
    if (resting.length === 0) return;
    const { symbol, price } = dice.pick(resting);
    this.run.note(`${symbol} moves to an order at ${price}`);
    this.setPrice(coinOf(symbol), amount(price), dice.pick([3, 60, 200]));
  }

  #endOrder(): void {
    const { core, dice, run } = this;
    if (core.open.size === 0) return;
    const order = dice.pick([...core.open]);
    run.note(`the exchange ends ${order.symbol} ${order.orderId}`);
    run.count("orders that the exchange ended");
    core.expire(order);
  }
}
