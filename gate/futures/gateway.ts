import type { Intent } from "../../exchange/mod.ts";
import type { Routine } from "../../exchange/ports/routine.ts";
import { TradingGateway } from "../trading/gateway.ts";
import { watchForLatecomers } from "../trading/latecomers.ts";
import type { Outage } from "../verdict/trading_state.ts";
import { MULTI_ASSETS, positionsKnown } from "./clauses/account.ts";
import { FuturesPortfolio } from "./portfolio.ts";
import { holdersIn } from "./protection/holding.ts";
import { FuturesKeeper } from "./protection/keeper.ts";
import { isOverdue } from "./protection/unbooked.ts";
import { FuturesSender } from "./sender.ts";
import { type FuturesOptions, FuturesSession } from "./session.ts";
import { takeBack } from "./take_back.ts";
import { Turns } from "./turns.ts";
import { FUTURES } from "./venue.ts";

export class FuturesGateway extends TradingGateway<FuturesSession> {
  declare protected readonly sender: FuturesSender;
  readonly #latecomers: Routine;
  readonly #turns = new Turns();

  /** Starts connecting at once. Throws `WrongAccount`. */
  constructor(options: FuturesOptions) {
    super({
      rules: FUTURES,
      session: (onPrices) => new FuturesSession(options, onPrices),
      sender: (session) => new FuturesSender(session),
      protection: (session, sender) => ({
        holders: () => holdersIn(session.journal.book.ledgers.futures),
        keeperOf: (holder, onDone) => new FuturesKeeper(session, sender, holder, onDone),
        guardsEntries: true,
        mayBeGone: (asset) => session.intake.hasDoubtOn(asset),
        needsTending: () => session.journal.book.ledgers.futures.isSharedWithOwner,
        hasUnbookedEntry: () =>
          session.journal.book.orders.requests()
            .some((request) => !request.order.exit && isOverdue(request, session.journal.now())),
      }),
    });
    const { session, session: { journal, stamper } } = this;
    this.#latecomers = watchForLatecomers(session, () => takeBack(journal, stamper));
  }

  portfolio(): FuturesPortfolio {
    const { futures } = this.session.journal.book.ledgers;
    return new FuturesPortfolio(this.moment(), futures, futures.rules, this.gate?.mandate);
  }

  /** Does the work once no other change of that symbol's setting is on its way. */
  configureInTurn(symbol: string, work: () => Promise<void>): Promise<void> {
    return this.sender.configureInTurn(symbol, work);
  }

  /** An exit of more than is held may be meant for an entry that is waiting. */
  protected override readFor(intent: Intent): Promise<unknown> | undefined {
    return this.#turns.take(
      intent.symbol,
      super.readFor(intent),
      () => this.session.exitsHeld(intent),
    );
  }

  protected override outages(agent?: string): Outage<string>[] {
    const { doubt, journal: { book: { ledgers } } } = this.session;
    const why = ledgers.futures.multiAssets ? MULTI_ASSETS : doubt;
    const unknown = why ? [{ clause: positionsKnown.id, why, passesExits: true }] : [];
    return [...super.outages(agent), ...unknown];
  }

  protected override async beforeDisconnecting(): Promise<void> {
    await this.#latecomers.stop();
    await this.sender.entryStops.answered();
    await super.beforeDisconnecting();
  }
}
