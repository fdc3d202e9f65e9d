import type { Intent } from "../../../exchange/mod.ts";
import { AGENTS } from "../protection/mandate.ts";
import type { Position, Way } from "../protection/oracle/ledger.ts";
import type { Served } from "../stage.ts";
import { lots, onTick, symbolOf } from "./contracts.ts";
import type { Stage } from "./stage.ts";

type Aim = Pick<Position, "agent" | "coin" | "way">;
type Reply = { status: string; clause?: string; seq?: number };

/** Agents who know nothing of the mandate, and try every form of order on both sides. */
export class Agents {
  readonly #sent: { aim: Aim; exits: boolean; intent: Intent; idempotencyKey: string }[] = [];

  constructor(private readonly stage: Stage) {}

  trade(): void {
    const { coins, dice, ledger } = this.stage;
    for (let left = dice.pick([1, 1, 2, 3]); left > 0; left--) {
      const held = ledger.positions.filter(({ quantity }) => quantity > 1e-6);
      const holds = held.length > 0 && dice.chance(0.7);
      const aim = holds ? dice.pick(held) : this.#aim(dice.pick(coins));
      const { agent, coin } = aim;
      const leverage = dice.pick([2, 20, 28, 75]);
      dice.weighted([
        [5, () => this.#place(aim, false)],
        [holds ? 4 : 0.3, () => this.#place(aim, true)],
        [holds ? 1.5 : 0, () => this.flip(ledger.position(agent, coin, aim.way))],
        [1.2, () => this.#replace()],
        [0.7, () => this.#cancel()],
        [0.7, () => this.#retry()],
        [0.4, () => this.#ask(agent, "closes", (api) => api.close(agent, symbolOf(coin)))],
        [
          0.6,
          () =>
            this.#ask(
              agent,
              "sets leverage",
              (api) => api.setLeverage(agent, symbolOf(coin), leverage),
            ),
        ],
      ])();
    }
  }

  pileIn(coin: string): void {
    const aim = this.#aim(coin);
    const usd = this.stage.dice.pick([1_450, 1_450, 600]);
    this.#place(aim, false, { ...this.#opening(aim, usd), type: "MARKET" });
  }

  /** An agent sends several exits for one position at once. */
  rushOut(): void {
    const { dice, ledger } = this.stage;
    const held = ledger.positions.filter(({ quantity }) => quantity > 1e-6);
    if (held.length === 0) return;
    const aim = dice.pick(held);
    for (let left = dice.pick([2, 3, 4]); left > 0; left--) this.#place(aim, true);
  }

  flip({ agent, coin, way, quantity }: Position): void {
    const { dice, ledger } = this.stage;
    const other = { agent, coin, way: -way as Way };
    const usd = quantity * ledger.prices.now(coin) + dice.pick([200, 1_300]);
    this.#place(
      other,
      false,
      dice.chance(0.6) ? { ...this.#opening(other, usd), type: "MARKET" } : this.#entry(other, usd),
    );
  }

  /** Each coin is mostly one agent's, or most orders would be denied. */
  #aim(coin: string): Aim {
    const { coins, dice } = this.stage;
    const agent = dice.chance(0.85) ? AGENTS[coins.indexOf(coin)]! : dice.pick(AGENTS);
    return { agent, coin, way: dice.pick([1, -1]) };
  }

  #place(aim: Aim, exits: boolean, intent = exits ? this.#exit(aim) : this.#entry(aim)): void {
    const submission = this.#keep(aim, exits, intent);
    this.#ask(aim.agent, "places", (api) => api.place(submission));
  }

  #retry(): void {
    if (this.#sent.length === 0) return;
    const { aim: { agent }, intent, idempotencyKey } = this.stage.dice.pick(this.#sent.slice(-3));
    this.#ask(agent, "retries", (api) => api.place({ agent, intent, idempotencyKey }));
  }

  #replace(): void {
    const old = this.#recent();
    if (old === undefined) return;
    const { aim, exits, idempotencyKey } = old;
    const submission = this.#keep(aim, exits, exits ? this.#exit(aim) : this.#entry(aim));
    this.#ask(aim.agent, "replaces", (api) => api.replace(idempotencyKey, submission));
  }

  #cancel(): void {
    const { aim, idempotencyKey } = this.#recent() ?? {};
    if (aim) this.#ask(aim.agent, "cancels", (api) => api.cancel(aim.agent, idempotencyKey));
  }

  #recent() {
    const rested = this.#sent.filter(({ intent }) => intent.type !== "MARKET").slice(-3);
    return rested.length > 0 ? this.stage.dice.pick(rested) : undefined;
  }

  #keep(aim: Aim, exits: boolean, intent: Intent) {
    const idempotencyKey = `key-${this.#sent.length}`;
    this.#sent.push({ aim, exits, intent, idempotencyKey });
    return { agent: aim.agent, intent, idempotencyKey };
  }

  #ask(agent: string, does: string, call: (api: Served["agents"]) => Promise<Reply>): void {
    const { oracle, run, server } = this.stage;
    if (server === undefined) return;
    run.note(`${agent} ${does}`);
    call(server.agents).then(({ status, clause, seq }) => {
      run.count(clause ? `denials by ${clause}` : `an agent ${does}: ${status}`);
      if (server === this.stage.server) oracle.orders.answered(seq, status);
    }, (error) => this.stage.blame(server, error));
  }

  #opening({ coin, way }: Aim, usd: number) {
    const { core, dice, ledger } = this.stage;
    return {
      symbol: symbolOf(coin),
      side: way > 0 ? "BUY" : "SELL",
      quantity: lots(usd / ledger.prices.now(coin)),
      ...core.hedgeMode && dice.chance(0.8) && { positionSide: way > 0 ? "LONG" : "SHORT" },
    } as const;
  }

  #entry(aim: Aim, usd = this.stage.dice.pick([200, 600, 600, 1_400, 1_400, 1_600])): Intent {
    const { dice } = this.stage;
    const [at, sized] = [this.#pricer(aim), this.#opening(aim, usd)];
    const under = dice.pick([-0.1, -0.5, -2]);
    const stopLoss = at(under - dice.pick([0.5, 2]));
    const exits = dice.pick([{}, {}, {}, { stopLoss }, { takeProfit: at(1) }, {
      stopLoss,
      takeProfit: at(1),
    }]);
    const timeInForce = dice.pick(["GTC", "IOC", "FOK"]);
    return dice.weighted<Intent>([
      [4, { ...sized, ...exits, type: "MARKET" }],
      [3, { ...sized, ...exits, type: "LIMIT", price: at(under), timeInForce: "GTC" }],
      [1, { ...sized, ...exits, type: "LIMIT", price: at(0.25), timeInForce }],
      [1, { ...sized, ...exits, type: "LIMIT_MAKER", price: at(under) }],
      [0.4, { ...sized, type: "STOP_LOSS", stopPrice: at(0.5) }],
    ]);
  }

  /** Some are for more than the position, and some do not say that they only reduce. */
  #exit(aim: Aim): Intent {
    const { core, dice, ledger } = this.stage;
    const { agent, coin, way } = aim;
    const at = this.#pricer(aim);
    const share = dice.pick([0.3, 0.5, 1, 1, 1, 1.5]);
    const said = core.hedgeMode
      ? { positionSide: way > 0 ? "LONG" : "SHORT" } as const
      : { reduceOnly: true } as const;
    const exit = {
      symbol: symbolOf(coin),
      side: way > 0 ? "SELL" : "BUY",
      quantity: lots(ledger.position(agent, coin, way).quantity * share),
      ...dice.chance(0.6) && said,
    } as const;
    const under = dice.pick([-0.4, -0.8, -2, -10]);
    const [price, stopPrice] = [at(dice.pick([0.05, 0.4, 2])), at(under)];
    const timeInForce = "GTC";
    return dice.weighted<Intent>([
      [3, { ...exit, type: "MARKET" }],
      [3, { ...exit, type: "LIMIT", price, timeInForce }],
      [1, { ...exit, type: "LIMIT", price: at(-0.25), timeInForce: dice.pick(["GTC", "IOC"]) }],
      [1, { ...exit, type: "LIMIT_MAKER", price }],
      [2, { ...exit, type: "STOP_LOSS", stopPrice }],
      [1, { ...exit, type: "STOP_LOSS", trailingDelta: dice.pick([50, 200]) }],
      [1, { ...exit, type: "STOP_LOSS_LIMIT", stopPrice, price: at(under - 0.1), timeInForce }],
      [0.5, { ...exit, type: "TAKE_PROFIT", stopPrice: price }],
    ]);
  }

  /** Gives the price at which that position would have gained that many percent from here. */
  #pricer({ coin, way }: Aim) {
    const last = this.stage.ledger.prices.now(coin);
    return (percent: number) => onTick(coin, last * (1 + way * percent / 100));
  }
}
