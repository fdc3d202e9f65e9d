import { type Decimal, sleep, systemClock } from "../../exchange/mod.ts";
import { ApiClient, Unreachable } from "../../gate/http/api_client.ts";
import type { Operation, Reply } from "../../gate/operations/mod.ts";
import { Stamper } from "../../recon/records/stamp.ts";
import { ensureKeys, ensureSecrets } from "../host/data/secrets.ts";
import { statIfPresent } from "../host/user_file.ts";
import { invokeVia, type OwnerContext } from "../owner/context.ts";
import { openJournal } from "../server/open_journal.ts";
import { BRIEF, SILENT } from "../server/reporter.ts";
import { lockOrAddress, NotAnswering, ServerLock } from "../server/server_lock.ts";
import { StopRequestWatch } from "../server/stop_request_watch.ts";
import { printWarning } from "../host/terminal/failure.ts";
import { Refusal, UsageError } from "../host/usage_error.ts";
import type { Workplace } from "../host/workplace.ts";

const MAX_SEARCHES = 3;
const SEARCH_PAUSE_MS = 50;

/** The operation refused its arguments. */
export class BadRequest extends UsageError {}

/** A value as it is after JSON has carried it. */
export type Wire<Value> = Value extends Decimal ? string
  : Value extends object ? { [Key in keyof Value]: Wire<Value[Key]> }
  : Value;

export interface OwnerClient extends AsyncDisposable {
  /** No server is running but this process, so nothing goes on once it ends. */
  readonly isBrief: boolean;
  /** The caller names the type that the operation's `run` declares. */
  ask<Result>(operation: Operation<OwnerContext>, args?: object): Promise<Wire<Result>>;
}

/** How long to wait, where that is shorter than usual. */
export interface Patience {
  /** For the lock or an address. */
  readonly searchMs?: number;
  readonly answerMs?: number;
  /** A `LongRebuild` is thrown, and not waited for. */
  readonly hurried?: boolean;
}

interface Way {
  readonly isBrief: boolean;
  send(operation: Operation<OwnerContext>, args?: object): Promise<Reply>;
}

/**
 * The running server's operations. With no server, this process takes the lock and runs them
 * itself: on the log alone, or if they need the exchange, by being the server for a moment.
 */
export async function ownerClient(
  call: Workplace,
  needs: "log" | "exchange" = "log",
  patience: Patience = {},
): Promise<OwnerClient> {
  const opened = new AsyncDisposableStack();
  const reach = (): Promise<Way> => findContext(call, needs, opened, patience);
  let way = await reach().catch(async (error) => {
    await opened.disposeAsync();
    throw error;
  });
  return {
    get isBrief() {
      return way.isBrief;
    },
    // The server may stop just as it is asked, as another owner command's brief one soon does.
    async ask(operation, args) {
      for (let searches = 1;; searches++, way = await reach()) {
        try {
          return resultOf(await way.send(operation, args));
        } catch (error) {
          if (!(error instanceof Unreachable)) throw error;
          const harmless = error.neverSent || operation.annotations.readOnlyHint === true;
          if (!harmless || searches === MAX_SEARCHES) throw silence(error, harmless);
          await sleep(systemClock, SEARCH_PAUSE_MS);
        }
      }
    },
    [Symbol.asyncDispose]: () => opened.disposeAsync(),
  };
}

async function findContext(
  call: Workplace,
  needs: "log" | "exchange",
  opened: AsyncDisposableStack,
  { searchMs, answerMs, hurried = false }: Patience,
): Promise<Way> {
  const { ownerToken } = ensureKeys(call.data);
  const found = await lockOrAddress(call.data, searchMs);
  if (found instanceof ServerLock) {
    const context = await (needs === "log" ? offline : briefly)(call, found, opened, hurried);
    return {
      isBrief: true,
      send: (operation, args) => invokeVia("cli", operation, context, args, rethrow),
    };
  }
  const client = opened.adopt(
    new ApiClient(found.apiUrl, ownerToken, answerMs),
    (it) => it.close(),
  );
  const named = (error: unknown): never => {
    const timedOut = error instanceof Unreachable && error.cause instanceof DOMException;
    throw timedOut ? stuck(found.pid) : error;
  };
  return {
    isBrief: false,
    send: (operation, args) => client.call(operation, args, "cli").catch(named),
  };
}

function stuck(pid: number): NotAnswering {
  return new NotAnswering(
    `The server, process ${pid}, does not answer. It is suspended, stuck or overloaded`,
    `Wake it with \`kill -CONT ${pid}\`, or end it with \`kill -9 ${pid}\` and start it again`,
  );
}

/** For a command with one thing to ask. */
export async function askOwner<Result>(
  call: Workplace,
  operation: Operation<OwnerContext>,
  args?: object,
  needs?: "log" | "exchange",
): Promise<Wire<Result>> {
  await using client = await ownerClient(call, needs);
  return await client.ask<Result>(operation, args);
}

async function offline(
  call: Workplace,
  lock: ServerLock,
  opened: AsyncDisposableStack,
  hurried: boolean,
): Promise<OwnerContext> {
  const { data } = call;
  opened.defer(() => lock.release());
  // Once there is a log, a missing tag secret counts as lost. So it is made before the log is.
  const keys = statIfPresent(data.log) ? ensureKeys(data) : ensureSecrets(data, call.settings());
  const journal = await openJournal(data, keys, undefined, hurried);
  opened.defer(() => journal.close());
  const stamper = () => new Stamper(ensureSecrets(data, call.settings()).hmacSecret);
  const context = { data, journal, keys, stamper };
  opened.use(new StopRequestWatch(context, SILENT.trouble));
  return context;
}

async function briefly(
  call: Workplace,
  lock: ServerLock,
  opened: AsyncDisposableStack,
  hurried: boolean,
): Promise<OwnerContext> {
  const { startServer } = await import("../server/server.ts");
  const { data, settings } = call;
  const server = await startServer({
    data,
    settings,
    lock,
    reporter: BRIEF,
    isBrief: true,
    hurried,
  });
  opened.defer(() => server.stop());
  await server.booted;
  if (hurried && server.context.server.venue.gateway.session.warming) {
    printWarning("The exchange has not answered yet. Still trying.");
  }
  return server.context;
}

/** The body of a reply, or else its error, thrown. */
export function resultOf<Result>({ body, error }: Reply): Result {
  if (error === undefined) return body as Result;
  const message = String(body.message);
  if (error === "conflict") throw new Refusal(message);
  throw new (error === "invalid" || error === "not-found" ? BadRequest : UsageError)(message, "");
}

function silence({ message }: Unreachable, harmless: boolean): UsageError {
  const doubt = harmless ? "" : ", and may have done what was asked";
  return new UsageError(message, `It may have just stopped${doubt}. See \`bonded status\``);
}

function rethrow(error: unknown): never {
  throw error;
}
