// A snapshot is trusted by its BOOK_VERSION alone, so a book that has changed must have a new one.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { globSync } from "node:fs";
import { join } from "node:path";
import { encodeState } from "../../../recon/journal/state_codec.ts";
import { Book, BOOK_VERSION, readRecord } from "../../../recon/mod.ts";
import { FIXTURES } from "../../support/frozen_folders.ts";
import { logsIn } from "../../support/frozen_outputs.ts";

/** Raise BOOK_VERSION before you change the digest. */
const PINNED = {
  version: 17,
  digest: "39b672e6fc4a59ada885ad855dc1085658ba5b7be3512b09cf4f992f0e9f1e30",
};
/** Much of the state comes and goes, so the end of a log would not show it. */
const EVERY = 10;

Deno.test("the frozen logs fold to what they did when BOOK_VERSION was last raised", () => {
  const hash = createHash("sha256");
  const note = (state: unknown) => void hash.update(encodeState(state));
  for (const corpus of globSync("*rules-*", { cwd: FIXTURES }).sort()) {
    for (const log of logsIn(join(FIXTURES, corpus))) {
      const book = new Book({ ticket: note, stray: note, transaction: note });
      const lines = Deno.readTextFileSync(join(FIXTURES, corpus, log)).trimEnd().split("\n");
      for (const [index, line] of lines.entries()) {
        book.apply(readRecord(JSON.parse(line)));
        if ((lines.length - 1 - index) % EVERY === 0) note(book.snapshot());
      }
    }
  }
  assert.deepEqual({ version: BOOK_VERSION, digest: hash.digest("hex") }, PINNED);
});
