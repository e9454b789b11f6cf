// The shop that every benchmark works on, and a client for an engine that serves it.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import WebSocket from "ws";
import { Child, build, scratch } from "./measure.mjs";

export const belay = `${build}/bin/belay`;
export const quantityOf = (item) => 1000 + (item % 7);

/** A workspace whose table `stock` has that many items. Its action `take` takes one of an item. */
export function makeWorkspace(items, config = {}) {
  const folder = mkdtempSync(`${scratch}/shop-`);
  sql(`${folder}/shop.db`, `
    CREATE TABLE stock (id INTEGER PRIMARY KEY, name TEXT NOT NULL, quantity INTEGER NOT NULL);
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${items})
    INSERT INTO stock SELECT i, 'Item ' || i, 1000 + i % 7 FROM n;
    PRAGMA journal_mode = WAL`);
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

/** What the statements print, on that SQLite file. */
export const sql = (file, input) =>
  execFileSync("sqlite3", ["-bail", "-cmd", ".timeout 5000", file], { input, encoding: "utf8" }).trim();

export class Client {
  // One token may hold 256 connections.
  #agent = new Agent({ keepAlive: true, maxSockets: 200 });

  constructor(base, token) {
    this.base = base;
    this.token = token;
    this.headers = token ? { authorization: `Bearer ${token}` } : {};
  }

  /** Of the engine that runs in the workspace. */
  static of(folder) {
    const { port, secret } = JSON.parse(readFileSync(`${folder}/.belay/engine.json`, "utf8"));
    return new Client(`http://127.0.0.1:${port}`, secret);
  }

  /** A GET, or a POST of `body`. */
  async call(path, body) {
    const headers = body ? { ...this.headers, "content-type": "application/json" } : this.headers;
    const options = { method: body ? "POST" : "GET", agent: this.#agent, headers };
    const reply = await new Promise((resolve, reject) =>
      request(this.base + path, options, resolve).on("error", reject).end(JSON.stringify(body)));
    const content = await text(reply);
    if (reply.statusCode >= 300) throw new Error(`${path}: ${reply.statusCode} ${content}`);
    return JSON.parse(content || "null");
  }

  async overview() {
    return (await this.call("/workspace")).overview;
  }

  /** Passes each event from now on to `hear`. */
  async listen(hear) {
    const socket = new WebSocket(`${this.base.replace("http", "ws")}/ws`, { headers: this.headers });
    await once(socket, "message");
    return socket.on("message", (frame) => hear(JSON.parse(frame)));
  }
}

export async function serve(folder) {
  const server = new Child(belay, ["serve", "-w", folder, "--port", 0, "--json"]);
  const link = new URL(JSON.parse(await server.line()).link);
  return { server, client: new Client(link.origin, link.pathname.replaceAll("/", "")) };
}
