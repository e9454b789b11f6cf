"""A service that keeps the contract in docs/reference/http-source.md, over the table `stock` of a SQLite file.

Usage: shop_service.py DATABASE TOKEN. It prints its port. A row in the table `faults` spoils the next such call.
"""

import json
import sqlite3
import sys
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DATABASE, TOKEN = sys.argv[1:]
PAGE = 100
FIELDS = {"item": "text", "quantity": "integer", "cost": "integer"}
COMPARISONS = {"=", "!=", "<", "<=", ">", ">="}


class Refusal(Exception):
    def __init__(self, status, code, message):
        self.reply = status, {"error": {"code": code, "message": message}}


def describe(_db, _body, _key):
    params = [{"name": "item", "type": "string"}, {"name": "amount", "type": "integer", "minimum": 1, "default": 1}]
    return {
        "version": 1,
        "types": [{"name": "stock", "key": ["item"], "fields": [{"name": n, "type": t} for n, t in FIELDS.items()]}],
        "actions": [{"name": "ship", "description": "Ship an item", "params": params}],
    }


def query(db, body, _key):
    if body["aggregates"] or any(test["op"] not in COMPARISONS for test in body["where"]):
        raise Refusal(400, "invalid", "The shop only filters by comparison.")
    if not FIELDS.keys() >= {*body["fields"], *(part["field"] for part in body["where"] + body["order_by"])}:
        raise Refusal(400, "invalid", "There is no such field.")
    tests = [f"{test['field']} {test['op']} ?" for test in body["where"]] or ["1"]
    order = [f"{part['field']} {'DESC' if part['direction'] == 'desc' else 'ASC'}" for part in body["order_by"]]
    start, size = int(body.get("after", 0)), min(body["limit"], PAGE)
    rows = db.execute(
        f"SELECT {', '.join(body['fields'])} FROM stock WHERE {' AND '.join(tests)} "
        f"ORDER BY {', '.join(order or ['item'])} LIMIT ? OFFSET ?",
        [test["value"] for test in body["where"]] + [size + 1, start],
    ).fetchall()
    return {"rows": rows[:size], "next": str(start + size) if len(rows) > size else None}


def preview(db, body, _key):
    item, amount = body["params"]["item"], body["params"]["amount"]
    row = db.execute("SELECT item, quantity, cost FROM stock WHERE item = ?", [item]).fetchone()
    if not row:
        raise Refusal(404, "not_found", f"The shop has no {item}.")
    before = dict(zip(FIELDS, row))
    after = {**before, "quantity": before["quantity"] - amount}
    return {
        "checks": [{"name": "Enough in stock", "passed": after["quantity"] >= 0}],
        "changes": [{"table": "stock", "op": "update", "key": {"item": item}, "before": before, "after": after}],
    }


def receipt(db, body, _key):
    row = db.execute("SELECT changes FROM receipts WHERE key = ?", [body["key"]]).fetchone()
    return {"changes": row and json.loads(row[0])}


def effect(changes):
    return [(change["key"], change["before"]["quantity"], change["after"]["quantity"]) for change in changes]


def execute(db, body, key):
    earlier = receipt(db, {"key": key}, key)
    if earlier["changes"]:
        return earlier
    changes = preview(db, body, key)["changes"]
    if effect(changes) != effect(body["approved"]):
        raise Refusal(409, "conflict", "The stock has changed.")
    db.execute("UPDATE stock SET quantity = :quantity WHERE item = :item", changes[0]["after"])
    db.execute("INSERT INTO receipts VALUES (?, ?)", [key, json.dumps(changes)])
    return {"changes": changes}


CALLS = {call.__name__: call for call in (describe, query, preview, execute, receipt)}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = self.path.removeprefix("/api/ontology/")
        if call not in CALLS:
            return self.send_error(404)
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.answer(*Refusal(401, "unauthorized", f"Not {self.headers['Authorization']}.").reply)

        with closing(sqlite3.connect(DATABASE, timeout=60, isolation_level=None)) as db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("BEGIN IMMEDIATE")
            db.execute("INSERT INTO calls VALUES (?)", [call])
            found = db.execute("SELECT rowid, fault FROM faults WHERE call = ?", [call]).fetchone()
            row, fault = found or (None, "")
            db.execute("DELETE FROM faults WHERE rowid = ?", [row])
            try:
                if fault[:3].isdigit():
                    status, reply = int(fault[:3]), fault[4:]
                else:
                    status, reply = 200, CALLS[call](db, body, self.headers["Idempotency-Key"])
            except Refusal as refusal:
                status, reply = refusal.reply
            db.execute("COMMIT")

        if fault == "silence":
            self.rfile.read(1)
        elif fault != "hang up":
            self.answer(status, reply, cut=fault == "half")

    def answer(self, status, reply, cut=False):
        data = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Location", "/api/ontology/describe")
        self.end_headers()
        self.wfile.write(data[: len(data) // 2] if cut else data)

    def log_message(self, *_arguments):
        pass


with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
    print(server.server_port, flush=True)
    server.serve_forever()
