import type { Decimal } from "../../../exchange/mod.ts";
import type { Bracket, MarginSetting } from "../../../exchange/values/contract.ts";
import type { PositionSide } from "../../../exchange/values/order.ts";
import type { History, Position } from "../trading/history.ts";

/** An agent's position in a contract. Its `asset` is the symbol, and its cost leaves out the fees. */
export interface ContractPosition extends Position {
  readonly side: PositionSide;
}

/** One side of a symbol as the exchange has it, whoever's it is. Amounts are in its margin asset. */
export interface NetPosition {
  readonly symbol: string;
  readonly side: PositionSide;
  readonly quantity: Decimal;
  /** Its quantity times its entry price. */
  readonly cost: Decimal;
  /** Zero under cross margin. */
  readonly margin: Decimal;
  /** The fee for what its flip closed. The exchange may have taken that from its margin too. */
  readonly flipFee?: Decimal;
}

/** What the gate may ask about a futures account, beyond what it may ask about any. */
export interface FuturesHistory extends History {
  positions(): readonly ContractPosition[];
  netPositions(): readonly NetPosition[];
  readonly hedge: boolean;
  readonly multiAssets: boolean;
  marginAsset(symbol: string): string | undefined;
  setting(symbol: string): MarginSetting | undefined;
  /** The leverage that the agent last asked for there. */
  chosenLeverage(agent: string, symbol: string): number | undefined;
  brackets(symbol: string): readonly Bracket[] | undefined;
  /** Whether an order that is not bonded's rests on the symbol. */
  hasStrays(symbol: string): boolean;
}
