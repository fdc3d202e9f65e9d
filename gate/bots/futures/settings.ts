// Leverage, margin and the account's modes. Asking for what holds already gets Binance's own answer.

import { MOST_LEVERAGE } from "../../futures/leverage.ts";
import type { Route, Routes } from "../binance/endpoint.ts";
import { BOOLEAN, required, SYMBOL } from "../binance/params.ts";
import { type Refusal, refusal } from "../binance/refusal.ts";
import type { Bot } from "./bot.ts";
import { type Setting, Statement } from "./statement.ts";

const MARGIN_TYPES = { isolated: "ISOLATED", cross: "CROSSED" } as const;

export const SETTING_ROUTES: Routes<Bot> = {
  "GET /fapi/v1/accountConfig": { takes: [], answer: configOf },
  "GET /fapi/v1/symbolConfig": { takes: ["symbol"], answer: symbolConfig },
  "POST /fapi/v1/leverage": { takes: ["symbol", "leverage"], answer: setLeverage },
  "POST /fapi/v1/marginType": { takes: ["symbol", "marginType"], answer: setMarginType },
  ...mode(
    "positionSide/dual",
    "dualSidePosition",
    () => refusal("sameMode", "No need to change position side."),
    "The position mode is the whole account's, so only the owner changes it, at Binance.",
  ),
  ...mode(
    "multiAssetsMargin",
    "multiAssetsMargin",
    () =>
      refusal(
        "sameAssetMode",
        "Adjusted asset mode is currently set and does not need to be adjusted repeatedly.",
      ),
    "The asset mode is the whole account's, and bonded trades only in single-asset mode.",
  ),
  "POST /fapi/v1/positionMargin": refused(
    ["symbol", "positionSide", "amount", "type"],
    "bonded does not move a position's margin. Choose a lower leverage before the entry, or close a part.",
  ),
};

/** Once the settings of the agent's symbols have been read. */
export async function statementFor({ agent, agents: { gateway } }: Bot): Promise<Statement> {
  const symbols = gateway.gate?.allowed(agent).symbols ?? [];
  await Promise.all(symbols.map((symbol) => gateway.session.readFor(symbol)));
  return new Statement(gateway, agent);
}

export function configOf({ agents: { gateway: { session } } }: Bot) {
  const { account } = session.reconciler;
  if (account === undefined) {
    throw refusal("unavailable", "bonded has not been able to read the account yet.");
  }
  const { hedge, multiAssets } = session.journal.book.ledgers.futures;
  return {
    ...{ canTrade: account.canTrade, canDeposit: false, canWithdraw: false },
    ...{ dualSidePosition: hedge, multiAssetsMargin: multiAssets },
    ...{ feeTier: 0, tradeGroupId: -1, updateTime: 0 },
  };
}

async function symbolConfig(bot: Bot): Promise<object[]> {
  const [only, statement] = [bot.params.text("symbol", SYMBOL), await statementFor(bot)];
  return statement.symbols().filter((symbol) => (only ?? symbol) === symbol).flatMap((symbol) => {
    const setting = statement.setting(symbol);
    if (setting === undefined) return [];
    return [{
      ...leverageRow(symbol, setting),
      marginType: MARGIN_TYPES[setting.mode],
      isAutoAddMargin: false,
    }];
  });
}

async function setLeverage(bot: Bot): Promise<object> {
  const { agent, agents, params } = bot;
  const symbol = params.symbol();
  const leverage = Number(required("leverage", params.text("leverage", /^\d{1,9}(\.0+)?$/)));
  const invalid = `Leverage ${leverage} is not valid`;
  if (leverage < 1 || leverage > MOST_LEVERAGE) throw refusal("badLeverage", `${invalid}.`);
  const statement = await statementFor(bot);
  const holds = statement.symbols().includes(symbol) &&
    statement.setting(symbol)?.leverage === leverage;
  // Bots ask before every order. Only the first time is a choice, which must outlast the mandate's default.
  const chosen = agents.gateway.session.journal.book.ledgers.futures.chosenLeverage(agent, symbol);
  const reply = holds && chosen === leverage
    ? undefined
    : await agents.setLeverage(agent, symbol, leverage);
  if (!holds && reply?.status === "DENIED") {
    const { clause, retry, explanation } = reply;
    const message = `${invalid}: bonded denied it by clause ${clause}. ${explanation}`;
    throw refusal("badLeverage", message, { clause, retry });
  }
  if (!holds && reply?.status === "FAILED") throw refusal("badLeverage", reply.explanation);
  return leverageRow(symbol, settingOn(statement, symbol));
}

/** The mandate chooses it, and bonded sets it before the symbol's first entry. */
async function setMarginType(bot: Bot): Promise<never> {
  const symbol = bot.params.symbol();
  const asked = required(
    "marginType",
    bot.params.choice("marginType", Object.values(MARGIN_TYPES)),
  );
  const statement = await statementFor(bot);
  const deny = (clause: string, why: string): Refusal =>
    refusal("unsupported", `bonded denied it by clause ${clause}. ${why}`, {
      clause,
      retry: "changed",
    });
  if (!statement.symbols().includes(symbol)) {
    throw deny("symbolAllowlist", `The mandate does not allow ${symbol}.`);
  }
  const { mode } = settingOn(statement, symbol);
  if (MARGIN_TYPES[mode] === asked) {
    throw refusal("sameMarginType", "No need to change margin type.");
  }
  throw deny(
    "marginMode",
    `${symbol} is traded on ${mode} margin. That follows the mandate, whenever nothing is open on the symbol.`,
  );
}

function settingOn(statement: Statement, symbol: string): Setting {
  const setting = statement.setting(symbol);
  if (setting !== undefined) return setting;
  throw refusal("unavailable", `bonded has not been able to read the settings of ${symbol}.`);
}

function leverageRow(symbol: string, { leverage, maxNotional }: Setting): object {
  return { symbol, leverage, maxNotionalValue: `${maxNotional}` };
}

/** A mode of the whole account, which a bot can read and not change. */
function mode(
  path: string,
  name: "dualSidePosition" | "multiAssetsMargin",
  same: () => Refusal,
  why: string,
): Routes<Bot> {
  function change(bot: Bot): never {
    required(name, bot.params.text(name, BOOLEAN));
    throw bot.params.flag(name) === configOf(bot)[name] ? same() : refusal("unsupported", why);
  }
  return {
    [`GET /fapi/v1/${path}`]: { takes: [], answer: (bot) => ({ [name]: configOf(bot)[name] }) },
    [`POST /fapi/v1/${path}`]: { takes: [name], answer: change },
  };
}

function refused(takes: string[], why: string): Route<Bot> {
  return { takes, answer: () => Promise.reject(refusal("unsupported", why)) };
}
