/** What `explain --json` has under `worstCase`, as far as it is about loss. */
export interface WorstCase {
  readonly lossWhileRunning: Figure;
  readonly lossWhileDown: Figure;
  readonly heldAtOnce: Figure;
  readonly lossZone: string;
  readonly lossConditions: Record<"whileRunning" | "whileDown", Record<string, string>>;
}

export interface Figure {
  readonly usd?: string;
  readonly percentOfEquity?: string;
}

/** What a day has seen of the things that a figure's conditions leave out, in dollars. */
export interface Day {
  readonly openingEquity: number;
  /** What sales fetched less than the price before the move that caused them. */
  jumps: number;
  /** What was lost on positions too small for the exchange to take. */
  dust: number;
  /** What coins with no stop lost while bonded was down. */
  uncovered: number;
  /** The most that positions under fixed stops had gained since bonded went down. */
  unfollowed: number;
  /** The most that positions stood above their cost, at the day's start or at an entry. */
  openGains: number;
  /** The most that they were worth beyond what may be held. */
  grown: number;
  /** The most that shorts had cost beyond what may be held. */
  overCost: number;
  /** What positions paid in funding. */
  funding: number;
  /** The most that the owner's own positions had added to equity. */
  putIn: number;
  /** What equity had gained from the last entry to the day's start. */
  readonly risen: number;
}

const ROUND_TRIP_FEES = 0.002;

/** `stopShare` is what a dollar loses on the way to its stop. */
const LEFT_OUT: Record<string, (day: Day, stopShare: number) => number> = {
  jumps: (day) => day.jumps,
  // A late sale is measured with the jumps, by the longer moments that it is given.
  late: () => 0,
  ordinary: (day) => day.dust,
  covered: (day) => day.uncovered,
  standIn: (day) => day.unfollowed,
  openGains: (day) => day.openGains,
  growth: (day, stopShare) => day.grown * (stopShare + ROUND_TRIP_FEES),
  feesOnGrowth: (day) => day.grown * ROUND_TRIP_FEES,
  funding: (day) => day.funding,
  // What a liquidation takes beyond the price before it is measured with the jumps.
  isolatedMargin: () => 0,
  crossMargin: () => 0,
  noDebt: () => 0,
  shortsCost: (day, stopShare) => day.overCost * (stopShare + ROUND_TRIP_FEES),
  rises: (day) => day.risen,
};

export function inDollars({ usd, percentOfEquity }: Figure, equity: number): number {
  const share = percentOfEquity === undefined ? Infinity : Number(percentOfEquity) / 100 * equity;
  return Math.min(Number(usd ?? Infinity), share);
}

/** Only a condition that `explain` names excuses anything. */
export function leftOut(conditions: object, day: Day, stopShare: number): number {
  return Object.keys(conditions).reduce((sum, name) => {
    const amount = LEFT_OUT[name];
    if (amount === undefined) throw new Error(`The oracle cannot measure the condition ${name}`);
    return sum + amount(day, stopShare);
  }, 0);
}
