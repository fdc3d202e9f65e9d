import { type LimitId, LIMITS } from "../../dsl/ast/limits.ts";
import type { Limit } from "../../dsl/ast/mandate.ts";
import { figureOf, isFloor } from "../../dsl/ast/threshold.ts";
import { Decimal } from "../../exchange/mod.ts";
import type { Breach } from "../../recon/mod.ts";
import {
  type Meaning,
  type Objection,
  placeOf,
  type Proposal,
  type Reading,
  type Unit,
} from "./meaning.ts";
import { type Measure, measuresAsMuch } from "./measure.ts";
import { exactly, figure as shown, lineOf, measured } from "./wording.ts";

/** What a breach gives as `observed` when its limit could not be checked. */
const BLIND = { unpriced: "no fresh price", unread: "unknown" };

export function isBlind({ observed }: { readonly observed: string }): boolean {
  return Object.values(BLIND).includes(observed);
}

const RECORDED_PLACES = 8;

/** A clause that compares one figure with the threshold that its grammar line gives. */
export interface LimitSpec<Id extends LimitId, P extends Proposal, Book, Subject> extends
  Pick<
    Meaning<Limit<Id>, P, Book, Subject>,
    "notes" | "exitsPass" | "stops" | "isBudget" | "sentence" | "read"
  > {
  readonly id: Id;
  readonly measure: Measure;
  /** Dollars, or a payment's token, unless this says otherwise. */
  readonly unit?: Unit;
  /** The decimals that a breach records, where eight are too few. */
  readonly places?: number;
  readonly retry: Breach["retry"];
  /** False where the request cannot touch what is being limited. */
  concerns?(proposal: P, reading: Reading): boolean;
  /** The figure as it would stand with this request. Absent when unknown. */
  figure(reading: Reading, proposal: P, clause: Limit<Id>): Decimal | undefined;
  /** Names the figure, up to its verb: "the order's value is". */
  subject(clause: Limit<Id>, proposal: P): string;
  /** The sum behind the figure, where the owner needs more than the figure itself. */
  arithmetic?(clause: Limit<Id>, used: Decimal, proposal: P): string;
}

export function limit<Id extends LimitId, P extends Proposal, Book, Subject>(
  spec: LimitSpec<Id, P, Book, Subject>,
): Meaning<Limit<Id>, P, Book, Subject> {
  const { concerns, figure, stops = false } = spec;
  const gauge: Meaning<Limit<Id>>["gauge"] & object = (clause, reading) => {
    const { used, asset, earlier } = reading;
    const limit = thresholdFor(clause, spec.unit)(reading);
    if (used === undefined || limit === undefined) return undefined;
    return {
      used,
      limit,
      unit: unitOf(clause, spec.unit),
      floor: isFloor(clause),
      asset,
      ...earlier && { earlier },
    };
  };
  return {
    ...spec,
    gauge,
    test(clause) {
      const [threshold, floor] = [thresholdFor(clause, spec.unit), isFloor(clause)];
      return (proposal, reading) => {
        if (concerns !== undefined && !concerns(proposal, reading)) return true;
        const value = figure(reading, proposal, clause);
        const bound = threshold(reading);
        if (value === undefined || bound === undefined) return false;
        if (stops) return !hasReached(value, bound);
        return floor ? value.atLeast(bound) : value.atMost(bound);
      };
    },
    object: (clause, proposal, reading) => objectTo(spec, clause, proposal, reading),
    implies: (a, b) => isAsTight(a, b) && measuresAsMuch(spec.measure, a, b),
    blocks(clause, _, reading) {
      // Other limits free up when the agent cancels or sells. These only with time, or the owner.
      const level = stops || "window" in clause ? gauge(clause, reading) : undefined;

      if (level === undefined || reading.unpriced || !hasReached(level.used, level.limit)) return;
      return `${lineOf(clause)} (${clause.text}) is reached, at ${
        measured(level.used, level.unit)
      }`;
    },
  };
}

/** A percentage of an empty account is zero, and having lost nothing does not reach that. */
export function hasReached(loss: Decimal, bound: Decimal): boolean {
  return loss.atLeast(bound) && loss.isPositive();
}

/** A percentage or a multiple is of the reading's base, unless the figure is a percentage too. */
export function thresholdFor(
  clause: Limit,
  unit: Unit | undefined,
): (reading: Reading) => Decimal | undefined {
  const [kind, value] = figureOf(clause);
  if (kind === "multiple") return ({ base }) => base?.times(value);
  if (kind === "percent" && unit !== "%") return ({ base }) => base?.share(value, Decimal.HUNDRED);
  return () => value;
}

/** How the threshold comes from the reading's base, as in "10% of". */
function ratioOf(clause: Limit): string {
  const [kind, value] = figureOf(clause);
  if (kind !== "multiple") return `${exactly(value, "%")} of`;
  return `${value} times ${clause.id === "maxLeverage" ? "the equity of" : "the usual"}`;
}

function unitOf(clause: Limit, unit: Unit | undefined): Unit {
  return unit ?? ("token" in clause ? clause.token : "USD");
}

function isAsTight(a: Limit, b: Limit): boolean {
  const [[unit, value], [otherUnit, other]] = [figureOf(a), figureOf(b)];
  if (unit !== otherUnit || isFloor(a) !== isFloor(b)) return false;
  return isFloor(a) ? value.atLeast(other) : value.atMost(other);
}

function objectTo<Id extends LimitId, P extends Proposal, Book, Subject>(
  spec: LimitSpec<Id, P, Book, Subject>,
  clause: Limit<Id>,
  proposal: P,
  reading: Reading,
): Objection {
  const value = spec.figure(reading, proposal, clause);
  const bound = thresholdFor(clause, spec.unit)(reading);
  const subject = () => spec.subject(clause, proposal);
  if (value === undefined || bound === undefined) {
    // Version 1 of the rules had a figure even with no price, so its verdicts never come here.
    const observed = reading.unpriced ? BLIND.unpriced : BLIND.unread;
    const why = () =>
      `${subject()} unknown${reading.unpriced ? " (a position has no fresh price)" : ""}`;
    return {
      blind: true,
      breach: { ...placeOf(clause), observed, retry: "later" },
      owner: () => `${why()}, so ${lineOf(clause)} cannot be checked`,
      agent: () => `${why()}, so the mandate cannot be checked`,
    };
  }
  const { used, base, unpriced, earlier } = reading;
  const stays = earlier ? " (that was at its worst, and a reached limit stays reached)" : "";
  const { places = RECORDED_PLACES } = spec;
  const [unit, floor] = [unitOf(clause, spec.unit), isFloor(clause)];
  // With nothing left of the limit, no smaller order would help.
  const spent = LIMITS[spec.id].canDownsize && (floor ? used?.atMost(bound) : used?.atLeast(bound));
  // Rounding must not make a figure just past its limit read as equal to it.
  const stated = () => {
    const rounded = measured(value, unit);
    return rounded === measured(bound, unit) ? exactly(value, unit) : rounded;
  };
  return {
    breach: {
      ...placeOf(clause),
      observed: String(value.rounded(places)),
      limit: String(bound.rounded(places)),
      retry: spent ? "later" : spec.retry,
    },
    owner() {
      const found = (used && spec.arithmetic?.(clause, used, proposal)) ??
        `${subject()} ${stated()}`;
      const caveat = unpriced ? " (a position with no price counts as worth nothing)" : "";
      const verb = spec.stops ? "draws the line at" : floor ? "requires" : "allows";
      const allowance = base ? `${ratioOf(clause)} ${shown(base)}` : exactly(bound, unit);
      return `${found}${caveat}${stays}, and ${lineOf(clause)} ${verb} ${allowance}`;
    },
    agent() {
      const relation = spec.stops ? "which has reached" : floor ? "under" : "over";
      const amount = proposal.mandate.settings.revealLimits ? ` of ${measured(bound, unit)}` : "";
      return `${subject()} ${
        measured(value, unit)
      }${stays}, ${relation} the mandate's limit${amount}`;
    },
  };
}
