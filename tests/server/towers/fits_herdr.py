"""Checks each [schema name, message] on standard input against Herdr's schema file, and prints how many fit."""

import json
import sys

from jsonschema import Draft202012Validator

with open(sys.argv[1], encoding="utf-8") as file:
    document = json.load(file)
traffic = json.load(sys.stdin)
for name, message in traffic:
    Draft202012Validator({**document, "$ref": f"#/schemas/{name}"}).validate(message)
print(len(traffic))
