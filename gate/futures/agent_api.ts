import { Decimal } from "../../exchange/mod.ts";
import { type MarginMode, type MarginSetting, signed } from "../../exchange/values/contract.ts";
import type { PositionSide } from "../../exchange/values/order.ts";
import type { ContractPosition } from "../../recon/book/futures/history.ts";
import { requireActiveAgent } from "../requests/approvals.ts";
import { RateLimiter } from "../requests/rate_limiter.ts";
import { RequestError } from "../requests/request_error.ts";
import { type MandateSummary, type MarketView, TradingApi } from "../trading/agent_api.ts";
import type { CloseResult, CloseWish } from "../trading/close_result.ts";
import type { OwnFigures } from "../trading/own_figures.ts";
import { type Stops, stopsAmong } from "../trading/stops_view.ts";
import { walletsOf } from "./balances.ts";
import { closePosition } from "./close_position.ts";
import { FuturesGateway } from "./gateway.ts";
import { settingFor } from "./leverage.ts";
import { FuturesPortfolio } from "./portfolio.ts";
import { holdingOf } from "./protection/holding.ts";
import { FuturesSession } from "./session.ts";
import { type LeverageReply, setLeverage } from "./set_leverage.ts";

/** A request leaves a record even when it is denied, so an agent may not send them without end. */
const LEVERAGE_CHANGES = { burst: 200, refillMs: 2_000 };

export interface PositionView extends Stops, Partial<Pick<MarginSetting, "leverage">> {
  readonly symbol: string;
  readonly side: PositionSide;
  readonly quantity: Decimal;
  readonly entryPrice: Decimal;
  readonly marginMode?: MarginMode;
  /** Absent where no price would liquidate it. */
  readonly liquidationPrice?: Decimal;
  /** These are absent while there is no fresh mark price. */
  readonly markPrice?: Decimal;
  readonly valueUsd?: Decimal;
  readonly unrealisedUsd?: Decimal;
}

export interface FuturesAccountView extends OwnFigures {
  readonly positionMode: "one-way" | "hedge";
  readonly balances: { asset: string; free: Decimal; locked: Decimal }[];
  readonly positions: PositionView[];
}

export class FuturesApi extends TradingApi<FuturesGateway> {
  readonly #changes = new RateLimiter(this.gateway.session.clock, LEVERAGE_CHANGES);

  async account(agent: string): Promise<FuturesAccountView> {
    const figures = await this.figuresOf(agent);
    const portfolio = this.gateway.portfolio();
    const { hedge } = this.gateway.session.journal.book.ledgers.futures;
    return {
      positionMode: hedge ? "hedge" : "one-way",
      balances: walletsOf(this.gateway.session, portfolio, agent).filter(({ total }) =>
        !total.isZero()
      )
        .map(({ asset, total, free }) => ({ asset, free, locked: total.minus(free) })),
      positions: portfolio.positionsOf({ agent }).map((one) =>
        positionView(this.gateway.session, portfolio, one)
      ),
      ...figures,
    };
  }

  override async markets(agent: string, symbol?: string): Promise<MarketView[]> {
    const { gate, session: { exchange, journal: { book } } } = this.gateway;
    return (await super.markets(agent, symbol)).map((market) => {
      const funding = market.price && exchange.nextFunding(market.symbol);
      const setting = gate &&
        settingFor(gate.mandate, book.ledgers.futures, { agent, symbol: market.symbol });
      return {
        ...market,
        leverage: setting?.leverage,
        fundingRate: funding?.rate,
        nextFundingAt: funding && new Date(funding.at).toISOString(),
      };
    });
  }

  override summary(agent: string): MandateSummary & { marginMode: MarginMode | null } {
    const margin = this.gateway.gate?.mandate.clauses.find((clause) => clause.id === "marginMode");
    return { ...super.summary(agent), marginMode: margin?.mode ?? null };
  }

  setLeverage(agent: string, symbol: string, leverage: number): Promise<LeverageReply> {
    requireActiveAgent(this.gateway.session.journal, agent);
    if (this.#changes.take(agent)) return setLeverage(this.gateway, { agent, symbol, leverage });
    throw new RequestError("too-many", "set_leverage is rate-limited. Wait a few seconds.");
  }

  protected closePosition(wish: CloseWish): Promise<CloseResult> {
    return closePosition(this, wish);
  }
}

/** The exchange's own liquidation price is shown where its last reading is of this very position. */
export function positionView(
  session: FuturesSession,
  portfolio: FuturesPortfolio,
  position: ContractPosition,
): PositionView {
  const { asset: symbol, side, quantity, cost } = position;
  const ledger = session.journal.book.ledgers.futures;
  const [markPrice, setting] = [portfolio.markOf(symbol), ledger.setting(symbol)];
  const reported = session.reconciler.accountWatch.reported.find((one) =>
    one.symbol === symbol && one.side === side &&
    one.quantity.equals(ledger.net.quantity(symbol, side))
  );
  const { entries, exits } = holdingOf(ledger, position);
  const own = exits.filter(({ guards }) => !entries.some(({ seq }) => seq === guards));
  const value = markPrice?.times(quantity);
  // Then the exchange's last word is outdated by every move in another market.
  const movesWithOthers = setting?.mode === "cross" &&
    ledger.netPositions().some((other) => other.symbol !== symbol);
  return {
    ...{
      symbol,
      side,
      quantity,
      markPrice,
      leverage: setting?.leverage,
      marginMode: setting?.mode,
    },
    entryPrice: cost.dividedBy(quantity).rounded(8),
    liquidationPrice: reported && !movesWithOthers
      ? reported.liquidationPrice
      : portfolio.knownLiquidationOf(symbol, side)?.price.rounded(8),
    valueUsd: value?.rounded(8),
    unrealisedUsd: value && signed(value.minus(cost), side).rounded(8),
    ...stopsAmong(session, own, quantity),
  };
}
