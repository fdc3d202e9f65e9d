import type { Fault } from "../../../exchange/sim/futures/mod.ts";
import type { Step } from "../plot.ts";
import { amount, coinOf, COINS, lots, symbolOf } from "./contracts.ts";
import { LostReplies } from "../protection/lost_replies.ts";
import type { Stage } from "./stage.ts";

const WRITES = [
  "order.place",
  "order.place",
  "order.cancel",
  "algoOrder.place",
  "algoOrder.place",
  "algoOrder.cancel",
  "leverage.set",
  "marginType.set",
];
const LOSSES: readonly Fault[] = [
  { effect: "drop" },
  { effect: "garble" },
  { effect: "hang" },
  { effect: "unknown" },
  { effect: "delay", ms: 2_000 },
  { effect: "error", code: -1007 },
];
const RATES: string[] = ["0.0001", "0.003", "-0.003", "0.0075", "-0.0075"];
/** A stream that stays open and says nothing is made up for by the next poll. */
const SILENCE_MS = 20_000;
const MOMENT_MS = 150;

/** What the exchange does by itself, and how it fails. */
export class Nature {
  readonly lost: LostReplies;

  constructor(private readonly stage: Stage) {
    this.lost = new LostReplies(stage);
  }

  /** The dearer kinds come in fewer runs. */
  troubles(): Step[][] {
    const { dice } = this.stage;
    const kinds: [share: number, ...Step[]][] = [
      [1, [1, () => this.#fillInPart()], [0.3, () => this.#endOrder()]],
      [0.5, [1.5, () => this.#loseReply()]],
      [0.4, [0.7, () => this.#breakAccountStream()], [0.3, () => this.#breakPriceStream()]],
      [0.3, [0.7, () => this.deleverage()]],
      [0.2, [
        0.7,
        () => this.#whileDown(() => dice.chance(0.7) ? this.settleFunding() : this.deleverage()),
      ]],
    ];
    return kinds.flatMap(([share, ...steps]) => dice.chance(share) ? [steps] : []);
  }

  async settleFunding(
    coin = this.stage.dice.pick(COINS),
    rate = this.stage.dice.pick(RATES),
  ): Promise<void> {
    const { clock, core, hasOwner, oracle, run } = this.stage;
    // Nothing tells the order of a fill and a payment of the same time, and the shares depend on it.
    if (hasOwner) await clock.advance(MOMENT_MS);
    run.note(`${coin} settles funding at ${rate}`);
    oracle.stops.during({ funding: true }, () => core.settleFunding(symbolOf(coin), rate));
    if (hasOwner) await clock.advance(MOMENT_MS);
  }

  #whileDown(act: () => unknown): unknown {
    this.stage.crash();
    return act();
  }

  deleverage(): void {
    const { core, dice, run } = this.stage;
    if (core.positions().length === 0) return;
    const { symbol, positionSide, amount: held } = dice.pick(core.positions());
    const quantity = lots(Math.abs(amount(held)) * dice.pick([0.4, 1]));
    run.note(`the exchange deleverages ${quantity} of ${symbol} ${positionSide}`);
    core.deleverage(symbol, { positionSide, quantity });
  }

  #loseReply(): void {
    const { dice } = this.stage;
    this.lost.plan({ on: dice.pick(WRITES), acts: dice.chance(0.7), ...dice.pick(LOSSES) });
  }

  #breakAccountStream(): void {
    const { clock, core, dice, oracle, promises, run, simulator } = this.stage;
    const trouble = dice.pick(["cut", "cut", "freeze", "mute"]);
    const stream = core.conditions.stream = dice.pick(["live", "live", "refused", "down"]);
    run.note(`the account's stream is struck by ${trouble}, and is then ${stream}`);
    run.count(trouble === "cut" ? "streams cut" : "streams that fell silent");
    simulator.disturbStreams(trouble, trouble === "cut" ? ["user", "api"] : ["user"]);
    oracle.streamLost(trouble !== "cut");
    promises.heldUp(trouble === "cut" ? undefined : SILENCE_MS);
    clock.after(dice.between(500, 3_000), () => core.conditions.stream = "live");
  }

  #breakPriceStream(): void {
    const { dice, promises, run, simulator } = this.stage;
    const trouble = dice.pick(["cut", "freeze"]);
    run.note(`the stream of prices is struck by ${trouble}`);
    run.count(trouble === "cut" ? "streams cut" : "streams that fell silent");
    simulator.disturbStreams(trouble, ["market"]);
    promises.heldUp();
  }

  /** The market comes to a resting order, and takes a part of it. */
  #fillInPart(): void {
    const { core, dice, run } = this.stage;
    if (core.openOrders().length === 0) return;
    const { symbol, price } = dice.pick(core.openOrders());
    run.note(`${symbol} moves to an order at ${price}`);
    this.stage.setPrice(coinOf(symbol), amount(price), dice.pick([60, 200]));
  }

  #endOrder(): void {
    const { core, dice, promises, run } = this.stage;
    const open = [...core.openOrders(), ...core.openAlgos()];
    if (open.length === 0) return;
    const order = dice.pick(open);
    run.note(`the exchange ends an order on ${order.symbol}`);
    run.count("orders that the exchange ended");
    promises.heldUp(0);
    if ("algoId" in order) core.expireAlgo(order);
    else core.expire(order);
  }
}
