import { MAX_NAME_CHARACTERS } from "../ast/bounds.ts";
import { Mistake, quoted } from "../diagnostics/diagnostic.ts";
import type { Syntax } from "./syntax.ts";

const AGENT = /^[a-z0-9][a-z0-9_-]{0,31}$/i;
const SYMBOL = /^[\p{L}\p{N}]{1,32}(\/[\p{L}\p{N}]{1,32})?$/u;
/** No market is spelt in these scripts, and their letters pass for Latin ones. */
const LOOK_ALIKE = /(?![A-Z])[\p{sc=Latn}\p{sc=Cyrl}\p{sc=Grek}\p{sc=Cher}\p{sc=Armn}\p{sc=Lisu}]/u;

/** The quoted name of a mandate or a test. */
export function readTitle(string: Syntax): string {
  const title = string.text.slice(1, -1).replace(/ +/g, " ").trim().normalize();
  if (title === "") throw new Mistake(string, "The name is empty", "Write one between the quotes");
  if (title.length <= MAX_NAME_CHARACTERS) return title;
  const help = `Keep it to ${MAX_NAME_CHARACTERS} characters, and say the rest in a comment`;
  throw new Mistake(string, "The name is too long", help);
}

export function readAgent(agent: Syntax): string {
  if (AGENT.test(agent.text)) return agent.text.toLowerCase();
  throw new Mistake(
    agent,
    `${quoted(agent.text)} cannot be the name of an agent`,
    "Use up to 32 letters, digits, `-` and `_`, starting with a letter or digit, without quotes",
  );
}

/** A market as the exchange spells it: `eth/usdt` is ETHUSDT. */
export function readSymbol(symbol: Syntax): string {
  return readPair(symbol).replace("/", "");
}

/** A market with its slash kept. A test has no exchange to say where the base asset ends. */
export function readPair(symbol: Syntax): string {
  const advice = /_\d{6}$/.test(symbol.text)
    ? "A delivery contract cannot be traded. Name a perpetual one, like `ETHUSDT`"
    : "Write a market like `ETHUSDT` or `ETH/USDT`";
  const name = readTicker(symbol, advice);
  if (!/^[A-Z]{1,3}$/.test(name)) return name;
  const help = `Name what it trades against too, as in ${quoted(`${name}USDT`)}`;
  throw new Mistake(symbol, `${quoted(symbol.text)} is not a market`, help);
}

export function readAsset(asset: Syntax): string {
  if (asset.keyword() !== "usd") return readTicker(asset, "Write an asset like `ETH` or `USDT`");
  throw new Mistake(asset, "An account holds stablecoins, not USD itself", "Write `USDT`");
}

function readTicker(ticker: Syntax, help: string): string {
  const name = ticker.text.normalize("NFKC").toUpperCase();
  if (!SYMBOL.test(name)) throw new Mistake(ticker, `Cannot read ${quoted(ticker.text)}`, help);
  const lookAlike = LOOK_ALIKE.exec(name)?.[0];
  if (lookAlike === undefined) return name;
  const message = `The ${quoted(lookAlike)} in ${quoted(ticker.text)} is not a plain Latin letter`;
  throw new Mistake(ticker, message, "Type the name again with the letters A to Z");
}

/** Reads each item of a list, and refuses one that is there twice. */
export function readDistinct<Item>(
  items: readonly Syntax[],
  read: (item: Syntax) => Item,
  keyOf: (value: Item) => string = JSON.stringify,
): Item[] {
  const values = new Map<string, Item>();
  for (const item of items) {
    const value = read(item);
    const key = keyOf(value);
    if (values.has(key)) {
      throw new Mistake(item, `${quoted(item.text)} is listed twice`, "Remove one of them");
    }
    values.set(key, value);
  }
  return [...values.values()];
}
