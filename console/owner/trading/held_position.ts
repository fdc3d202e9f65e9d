import type { Decimal } from "../../../exchange/mod.ts";
import type { MarginMode } from "../../../exchange/values/contract.ts";
import type { PositionSide } from "../../../exchange/values/order.ts";

/** A contract's has its figures too, and its `asset` is the symbol. */
export interface HeldPosition extends Partial<ContractFigures> {
  readonly agent: string;
  readonly asset: string;
  readonly quantity: Decimal;
  /** Null with no fresh price. With no server, at the log's last. */
  readonly usd: Decimal | null;
  readonly closing: boolean;
  readonly stops: readonly StopAtExchange[];
  /** Why it is not sold, or why no stop is under all of it. Null when all is well. */
  readonly exposure: string | null;
  /** It should have been sold, or should have a stop, and bonded has not managed that. */
  readonly unprotected: boolean;
}

/** Those that need a price are null without a fresh one. With no server, they go by the log's last. */
export interface ContractFigures {
  readonly side: PositionSide;
  readonly leverage: number | null;
  readonly marginMode: MarginMode | null;
  readonly entryPrice: Decimal;
  readonly markPrice: Decimal | null;
  /** On paper. Fees and funding are realised as they are paid. */
  readonly gainUsd: Decimal | null;
  /** Null where no price would liquidate it, and while the symbol's brackets are not known. */
  readonly liquidationPrice: Decimal | null;
  /** How far that is from the mark price. */
  readonly liquidationPercent: Decimal | null;
  /** What it would lose from here at its stops, before fees. Null if some of it has none. */
  readonly riskUsd: Decimal | null;
}

/** The part of a position at the exchange that is no agent's. It draws on the same wallet. */
export interface OwnersPosition
  extends Pick<HeldPosition, "asset" | "quantity" | "usd">, Omit<ContractFigures, "riskUsd"> {}

export interface StopAtExchange {
  readonly symbol: string;
  readonly quantity: Decimal;
  /** In the symbol's quote asset. A trailing stop may have moved on from it. */
  readonly price: Decimal;
  readonly trailingPercent: Decimal | null;
  readonly placedBy: "bonded" | "agent";
}

/**
 * How near a position is to its liquidation: 1 from half way there, and 2 from four fifths. The way
 * begins at the entry price, so that means the same at every leverage. Funding and other positions'
 * losses can shorten the way itself, so a small distance counts too. `slack` loosens each stage.
 */
export function liquidationStage(position: Partial<ContractFigures>, slack = 0): number {
  const { entryPrice, markPrice, liquidationPrice, liquidationPercent } = position;
  if (!entryPrice || !markPrice || !liquidationPrice || !liquidationPercent) return 0;
  const away = (price: Decimal): number => Number(`${price.minus(liquidationPrice).abs()}`);
  return STAGES.filter(({ shareLeft, percent }) =>
    away(markPrice) <= away(entryPrice) * shareLeft * (1 + slack) ||
    Number(`${liquidationPercent}`) <= percent * (1 + slack)
  ).length;
}

const STAGES = [{ shareLeft: 0.5, percent: 2 }, { shareLeft: 0.2, percent: 0.5 }];
