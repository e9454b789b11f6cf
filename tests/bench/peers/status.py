"""`status.py TOKEN SESSION_JSON` serves the Heist status route from memory, and prints its port."""

import hmac
import json
import socket
import sys

import uvicorn
from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse

token, session = sys.argv[1], json.loads(sys.argv[2])
sessions = {session["session_id"]: session}
app = FastAPI()


@app.get("/api/heist/{session_id}/status")
async def status(session_id: str, request: Request):
    if not hmac.compare_digest(request.headers.get("authorization", ""), f"Bearer {token}"):
        raise HTTPException(401)
    if session_id not in sessions:
        raise HTTPException(404)
    return JSONResponse(sessions[session_id])


listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
listener.bind(("127.0.0.1", 0))
listener.listen(1024)
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(app, loop="uvloop", http="httptools", log_level="warning")).run([listener])
