import type { Clause, Mandate } from "../../../dsl/mod.ts";
import type { FirmLimits } from "./firm_limits.ts";
import type { Proof } from "./proof.ts";

/** Sentences by name. */
export type Conditions = Readonly<Record<string, string>>;

/** How money is lost at one venue, for the worst case. */
export interface Hazards<Limits extends FirmLimits = FirmLimits> {
  limitsOf(mandate: Mandate): Limits;
  /** What a figure takes for granted. One with no proof is all the equity. */
  conditions(proof: Proof | undefined, limits: Limits, running: boolean): Conditions;
  /** Why no figure holds once bonded has stopped, as a phrase that can follow a colon. */
  whyAllWhileDown(limits: Limits): string;
  /** What the figures leave unsaid, in sentences. */
  remarks(limits: Limits): string[];
  /** A clause as it binds an agent with a budget. */
  underBudget(clause: Clause): Clause;
  /** What such an agent can lose beyond its account. Absent where nothing bounds that. */
  beyondBudget(limits: Limits): string | undefined;
}

/** The conditions that read alike at every venue. */
export const SHARED_CONDITIONS = {
  late: "bonded reaches the exchange. After a lost request or reply, or a broken stream, a " +
    "closing or a new stop can be late by some seconds, or until a lost order is given up. What " +
    "the price does meanwhile comes on top.",
  standIn:
    "A fixed stop can stand in for a trailing one, as after a dip or where the agent's own " +
    "is tighter. It stays put until bonded is back, so what its position gains meanwhile can be " +
    "lost again, on top.",
  earlierLoss: "It counts from the moment that bonded stops. What was lost earlier in the day " +
    "comes on top.",
  closingFees: "The fees of a last entry and of closing come on top: up to 0.2% of what is held. " +
    "With `max exposure` in dollars, they would be in the figure.",
  windowGains:
    "A limit whose window is not this day lets the gains of that window be lost again, " +
    "on top. Its percentage is of the equity at that window's start.",
};

/** The names of the conditions that every venue attaches to that proof. */
export function usualConditions(proof: Proof, { clauses }: Mandate, running: boolean): string[] {
  const hasStops = clauses.some(({ id }) => id === "stopLoss");
  const trails = clauses.some((clause) => clause.id === "stopLoss" && clause.trailing);
  const closes = proof.clauses.some((clause) => "else" in clause && clause.else === "close");
  return [
    ...["jumps", "ordinary", ...proof.provisos],
    ...hasStops || closes && running ? ["late"] : [],
    ...hasStops && !running ? ["covered"] : [],
    ...trails && !running ? ["standIn"] : [],
  ];
}

/** Those of a venue's conditions that are named, in the order in which it tells them. */
export function named(all: Conditions, names: readonly string[]): Conditions {
  return Object.fromEntries(Object.entries(all).filter(([name]) => names.includes(name)));
}
