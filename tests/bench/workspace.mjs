// The shop that every benchmark works on, and a client for an engine that serves it.

import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import Database from "better-sqlite3";
import { Child, build, scratch } from "./measure.mjs";

export const belay = `${build}/bin/belay`;
export const quantityOf = (item) => 1000 + (item % 7);

/** A workspace whose table `stock` has that many items. Its action `take` takes one of an item. */
export function makeWorkspace(items, config = {}, parent = scratch) {
  const folder = mkdtempSync(`${parent}/shop-`);
  const shop = new Database(`${folder}/shop.db`);
  shop.exec(`
    CREATE TABLE stock (id INTEGER PRIMARY KEY, name TEXT NOT NULL, quantity INTEGER NOT NULL);
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${items})
    INSERT INTO stock SELECT i, 'Item ' || i, 1000 + i % 7 FROM n;
    PRAGMA journal_mode = WAL`);
  shop.close();
  const take = {
    params: { item: { type: "integer" } },
    checks: [{ name: "In stock", sql: "SELECT quantity > 0 FROM stock WHERE id = :item" }],
    effects: ["UPDATE stock SET quantity = quantity - 1 WHERE id = :item"],
  };
  const whole = { sources: { shop: { url: "sqlite:shop.db" } }, actions: { take }, ...config };
  writeFileSync(`${folder}/belay.json`, JSON.stringify(whole));
  mkdirSync(`${folder}/agents`);
  return folder;
}

export function valueIn(file, sql) {
  const database = new Database(file, { readonly: true });
  const value = database.prepare(sql).pluck().get();
  database.close();
  return value;
}

export class Client {
  #agent = new Agent({ keepAlive: true });

  /** Of the engine that runs in the workspace. */
  constructor(folder) {
    const { port, secret } = JSON.parse(readFileSync(`${folder}/.belay/engine.json`, "utf8"));
    this.base = `http://127.0.0.1:${port}`;
    this.token = secret;
  }

  /** A GET, or a POST of `body`. */
  async call(path, body) {
    const options = {
      method: body ? "POST" : "GET",
      agent: this.#agent,
      headers: { authorization: `Bearer ${this.token}`, "content-type": "application/json" },
    };
    const reply = await new Promise((resolve, reject) =>
      request(this.base + path, options, resolve).on("error", reject).end(JSON.stringify(body)));
    const content = await text(reply);
    if (reply.statusCode >= 300) throw new Error(`${path}: ${reply.statusCode} ${content}`);
    return JSON.parse(content);
  }
}

export async function serve(folder) {
  const server = new Child(belay, ["serve", "-w", folder, "--port", 0]);
  await server.line();
  return { server, client: new Client(folder) };
}
