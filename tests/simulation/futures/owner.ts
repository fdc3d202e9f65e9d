import { ApiError } from "../../../exchange/sim/futures/mod.ts";
import { OWNER_TOKEN } from "../../support/in_process.ts";
import type { Way } from "../protection/oracle/ledger.ts";
import { CRUMB } from "../protection/oracle/oracle.ts";
import { HUMAN_PAUSE_MS } from "../stage.ts";
import { amount, coinOf, CONTRACTS, lots, symbolOf } from "./contracts.ts";
import type { Stage } from "./stage.ts";

/** From `resume` until bonded has read what was done, and has acted on it. */
const TAKING_OVER_MS = 2_000;
/** Between manual halts. Several in a minute use up bonded's weight, and its reads then wait for the next. */
const REST_MS = 60_000;

/** The owner, who has positions of their own and trades them at the exchange's own site. */
export class Owner {
  #haltedAt = -Infinity;

  constructor(private readonly stage: Stage) {}

  /** Before bonded has ever run. */
  holdAlready(): void {
    const { dice, run } = this.stage;
    run.count("positions that the owner held at the start");
    this.#open(dice.pick(Object.keys(CONTRACTS)), dice.pick([1, -1]));
  }

  /** Halts, trades and resumes. Meanwhile the power may be cut, and `nature` has its turn. */
  async tradeByHand(nature: () => unknown): Promise<void> {
    const { clock, coins, dice, ledger, run } = this.stage;
    this.stage.messagesToLive = Infinity;
    await clock.advance(Math.max(this.#haltedAt + REST_MS - clock.now(), 0));
    if (ledger.held() < CRUMB) this.stage.pileIn(dice.pick(coins));
    await clock.advance(dice.pick([0, 300]));
    if (dice.chance(0.6)) this.stage.trade();
    if (this.stage.server?.book.trading.protection.closings.length !== 0) return;
    this.#haltedAt = clock.now();
    await this.#command("halt_manual");
    await clock.advance(HUMAN_PAUSE_MS);
    // A closing by hand ends with a resume of its own, which may have come just now.
    if (!this.stage.server?.book.authority.isManual) return;
    run.count("manual halts");
    if (dice.chance(0.2)) this.stage.crash();
    for (let left = dice.pick([1, 1, 2, 3]); left > 0; left--) {
      await this.#leftAlone(() => this.#trade(), dice.pick([50, 300, 2_000]));
      if (dice.chance(0.3)) await this.#leftAlone(nature, dice.pick([50, 300]));
    }
    if (this.stage.server === undefined) await this.stage.start();
    await this.#leftAlone(() => {}, HUMAN_PAUSE_MS);
    await this.#command("resume");
  }

  /** Until `resume`, bonded does nothing on a symbol that the owner has traded. */
  async #leftAlone(act: () => unknown, forMs: number): Promise<void> {
    const { clock, promises } = this.stage;
    promises.heldUp(forMs + TAKING_OVER_MS);
    await act();
    await clock.advance(forMs);
  }

  async #command(name: string): Promise<void> {
    const { clock, run, server } = this.stage;
    run.note(`the owner runs ${name}`);
    await clock.runUntil(server!.authenticate(OWNER_TOKEN).call(name, {}));
  }

  #trade(): void {
    const { core, dice, ledger } = this.stage;
    const agents = ledger.positions.filter(({ quantity }) => quantity > CRUMB);
    const beside = (sign: number) => () => {
      const { coin, way } = dice.pick(agents);
      this.#open(coin, sign * way as Way);
    };
    dice.weighted([
      [agents.length > 0 ? 6 : 0, beside(1)],
      [agents.length > 0 ? 2 : 0, beside(-1)],
      [2, () => this.#open(dice.pick(Object.keys(CONTRACTS)), dice.pick([1, -1]))],
      [core.positions().length > 0 ? 2 : 0, () => this.#close()],
    ])();
  }

  /** In one-way mode it first closes what is held on the other side. */
  #open(coin: string, way: Way): void {
    const { core, dice, ledger } = this.stage;
    const quantity = lots(dice.pick([150, 600, 2_500]) / ledger.prices.now(coin));
    const positionSide = !core.hedgeMode ? "BOTH" : way > 0 ? "LONG" : "SHORT";
    this.#place({ symbol: symbolOf(coin), side: way > 0 ? "BUY" : "SELL", positionSide, quantity });
  }

  /** A part or all of what the exchange shows, whoever's that is. */
  #close(): void {
    const { core, dice } = this.stage;
    const { symbol, positionSide, amount: held } = dice.pick(core.positions());
    const quantity = lots(Math.abs(amount(held)) * dice.pick([0.3, 0.7, 1]));
    this.#place({ symbol, side: held.isPositive() ? "SELL" : "BUY", positionSide, quantity });
  }

  #place(terms): void {
    const { core, oracle, run } = this.stage;
    const { symbol, side, positionSide, quantity } = terms;
    run.note(`the owner places ${side} ${quantity} ${coinOf(symbol)} ${positionSide}`);
    try {
      oracle.shares.byHand(() => core.place({ ...terms, type: "MARKET" }));
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
    }
  }
}
