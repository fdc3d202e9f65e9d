import { Decimal } from "../../../exchange/mod.ts";
import type { Block, Cell, Chart, Section, Study } from "../../report/document.ts";
import type { Range } from "../meter.ts";
import type { MarketReport } from "../reflect_on_market.ts";
import type { AgentReport, MarketEffect } from "../study.ts";
import { SOBER } from "../trial/agents.ts";
import type { Figures } from "../trial/trial.ts";
import { counted, dollars, fixed, listed, signed, span } from "../wording.ts";
import { marginSection, marginSummary, withLiquidations } from "./margin_section.ts";
import {
  blockedExits,
  CLAUSE_HEADS,
  clauseRows,
  count,
  difference,
  FATES_EXPLAINED,
  notModelledSection,
  percent,
  periodText,
  plotted,
  proposalsSection,
  text,
} from "./parts.ts";
import { boundVerdict, daysSection, salesSection, salesSummary } from "./protection_sections.ts";

/** A move of this many percent either way is a trend, which colours every figure. */
const TREND_PERCENT = Decimal.of(10);
const FEW_WINDOWS = 8;
const CAUTIONS: Partial<Record<MarketReport["market"]["source"], string>> = {
  synthetic: "Synthetic prices",
  "test exchange": "Not real prices",
};

export function marketOutline(report: MarketReport): Study {
  const { mandate, market, agents } = report;
  const { symbol, bars, intervalMs, origin } = market;
  return {
    kind: "study",
    command: "bonded reflect",
    title: `What "${mandate.name}" would have done`,
    subject: `${symbol}, ${periodText(market)}: ${bars.toLocaleString("en")} bars of ` +
      `${span(intervalMs / 1_000)}, from ${origin}. The first bars are only a warm-up.`,
    caution: CAUTIONS[market.source],
    summary: summaryOf(report),
    sections: [
      notModelledSection(report.notModelled),
      daysSection(report),
      ...marginSection(report),
      ...salesSection(report),
      {
        title: "Equity in USD, each on its own scale",
        blocks: [{ kind: "charts", charts: chartsOf(report) }],
      },
      figuresSection(agents),
      windowsSection(report),
      clausesSection(agents),
      proposalsSection(report.proposals, effectOf, mandate.venue),
      {
        title: "The agents and the model",
        blocks: [
          { kind: "list", items: agents.map(({ name, description }) => `${name}: ${description}`) },
          {
            kind: "list",
            items: report.assumptions.filter((one) => !report.notModelled.includes(one)),
          },
        ],
      },
    ],
  };
}

function summaryOf(report: MarketReport): string[] {
  const { agents, market: { changePercent } } = report;
  const how = (test: (agent: AgentReport) => boolean) => agents.filter(test).length;
  const poorer = how((agent) => gained(agent).isNegative());
  const richer = how((agent) => gained(agent).isPositive());
  const deepest = (side: "with" | "without") =>
    percent(agents.map((agent) => agent[side].drawdownPercent).reduce(Decimal.max));
  const sober = agents.find(({ name }) => name === SOBER.name)!;
  const cost = gained(sober);
  const [rose, fell] = [changePercent.isPositive(), changePercent.isNegative()];
  const trend = changePercent.abs().atLeast(TREND_PERCENT);
  const buysOnly = !report.model.sides.includes("SHORT");
  const trapped = agents.filter(({ orders }) => orders.exits > 0).map(({ name }) => name);
  return [
    boundVerdict(report),
    blockedExits(
      agents.map(({ orders }) => orders),
      `the ${listed(trapped)} agent${trapped.length > 1 ? "s" : ""}`,
    ),
    ...marginSummary(report),
    `The deepest drawdown of any agent was ${deepest("with")} with the mandate, and ` +
    `${deepest("without")} without it.`,
    `Under it, ${poorer} of the ${agents.length} agents ended with less money, and ` +
    `${richer || "none"} with more.`,
    cost.isZero()
      ? "The sober agent, with nothing wrong, ended the same either way."
      : `The sober agent, with nothing wrong, ended with ${dollars(cost.abs())} ` +
        `${cost.isNegative() ? "less" : "more"} under it.`,
    salesSummary(report),
    `The price ${fell ? "fell" : "rose"} ${fixed(changePercent.abs(), trend ? 0 : 1)}%.` +
    (trend && rose && buysOnly
      ? " In a rising market, whatever holds back buying tends to earn less."
      : "") +
    (trend && fell && buysOnly
      ? " In a falling market, whatever holds back buying tends to look wise."
      : ""),
    "This is no forecast and no claim of profit. A mandate limits damage: it does not make money.",
  ].filter((sentence) => sentence !== undefined);
}

function gained(agent: AgentReport): Decimal {
  return agent.with.endingEquity.minus(agent.without.endingEquity);
}

function chartsOf({ agents, curve: { times, prices, ranges }, market }: MarketReport): Chart[] {
  const line = (values: readonly Decimal[], ranges: readonly Range[]) => ({
    values: plotted(values),
    lows: plotted(ranges.map(({ low }) => low)),
    highs: plotted(ranges.map(({ high }) => high)),
  });
  const price = { role: "price", label: market.symbol, ...line(prices, ranges) } as const;
  return [
    { title: "The market", caption: "The price that every agent traded.", times, lines: [price] },
    ...agents.map(({ name, description, curves }): Chart => ({
      title: name,
      caption: description,
      times,
      lines: [
        { role: "without", label: "No mandate", ...line(curves.without, curves.ranges.without) },
        { role: "with", label: "With mandate", ...line(curves.with, curves.ranges.with) },
      ],
    })),
  ];
}

function figuresSection(agents: readonly AgentReport[]): Section {
  const cells = (one: Figures): Cell[] => [
    count(one.trades),
    fixed(one.fees, 2),
    percent(one.drawdownPercent),
    fixed((one.worstDay?.usd ?? Decimal.ZERO).negated(), 2),
    `${fixed(one.timeInMarketPercent, 0)}%`,
    fixed(one.endingEquity, 2),
  ];
  const rows = agents.flatMap((agent) => [
    [agent.name, "without", ...cells(agent.without), ""],
    [
      "",
      "with",
      ...cells(agent.with),
      agent.orders.exits > 0 ? `${signed(gained(agent), 2)}*` : difference(gained(agent)),
    ],
  ]);
  const blocked = agents.some(({ orders }) => orders.exits > 0)
    ? [text("* Its exits were blocked, so it kept a position that it meant to close.")]
    : [];
  const head = "Agent,Mandate,Trades,Fees,Drawdown,Worst day,In market,Ending equity,Difference";
  return {
    title: "The whole period, in USD",
    blocks: [{ kind: "table", head: head.split(","), labels: 2, rows }, ...blocked],
  };
}

function windowsSection({ agents, model: { windowDays } }: MarketReport): Section {
  const title = "How often the mandate did worse";
  const windows = agents[0]?.windows.count ?? 0;
  const length = `${counted(windowDays, "day")} or more`;
  if (windows < 2) {
    const why = `The period does not hold two windows of ${length}, and one path proves nothing.`;
    return { title, blocks: [text(why, "Use more candles, or a shorter `--window`.")] };
  }
  const rows = agents.map(({ name, windows: one }) => [
    name,
    `${one.worse} of ${windows}`,
    `${one.better} of ${windows}`,
    ...(["worst", "median", "best"] as const).map((which) => difference(one.difference?.[which])),
    `${percent(one.worstDrawdownPercent.without)} → ${percent(one.worstDrawdownPercent.with)}`,
  ]);
  const head = ["Agent", "Worse in", "Better in", "Worst", "Median", "Best", "Deepest drawdown"];
  const about = text(
    `One path proves nothing, so the period is also cut into ${windows} windows of ${length},`,
    "each traded on a fresh account. The figures are what the mandate added to the ending equity.",
    ...(windows < FEW_WINDOWS ? ["So few windows are weak evidence."] : []),
  );
  return { title, blocks: [about, { kind: "table", head, labels: 1, rows }] };
}

function clausesSection(agents: readonly AgentReport[]): Section {
  const rows = agents.flatMap(({ name, orders }) => {
    const lead = (first: boolean) => [first ? `${name} (${orders.orders})` : ""];
    const found = clauseRows(orders, lead);
    const none: Cell[] = [{ text: "none", tone: "muted" }, ...CLAUSE_HEADS.map(() => count(0))];
    return found.length > 0 ? found : [[...lead(true), ...none]];
  });
  const table = {
    kind: "table",
    head: ["Agent (orders)", "Clause", ...CLAUSE_HEADS],
    labels: 2,
    rows,
  } as const;
  return { title: "Orders stopped or cut, by clause", blocks: [text(FATES_EXPLAINED), table] };
}

function effectOf(effect: MarketEffect): Block {
  const changed = effect.filter(({ before, after }) =>
    JSON.stringify(before) !== JSON.stringify(after)
  );
  if (changed.length === 0) return text("In the later period it changed nothing for any agent.");
  const rows = changed.map(({ agent, before, after }) => [
    agent,
    `${before.trades} → ${after.trades}`,
    `${percent(before.drawdownPercent)} → ${percent(after.drawdownPercent)}`,
    `${percent(before.worstDay?.percent)} → ${percent(after.worstDay?.percent)}`,
    difference(after.endingEquity.minus(before.endingEquity)),
  ]);
  const head = ["Agents affected", "Trades", "Drawdown", "Worst day", "Ending equity"];
  const pairs = changed.map(({ before, after }) => [before, after]);
  return withLiquidations({ kind: "table", head, labels: 1, rows }, pairs);
}
