// `node langgraph.mjs steps|approvals|waiting WORKSPACE COUNT SYNCHRONOUS` does in LangGraph what ../engine/main.cpp
// does in Belay. SYNCHRONOUS is SQLite's setting for the checkpoints: FULL, as in Belay's store, or NORMAL, which is
// what the checkpointer comes with and which syncs no commit.

import { AIMessage, HumanMessage, ToolMessage } from "@langchain/core/messages";
import { Command, END, MessagesAnnotation, START, StateGraph, interrupt } from "@langchain/langgraph";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import Database from "better-sqlite3";

const [work, folder, count, synchronous] = process.argv.slice(2);
const stepsPerSession = 20;

const shop = new Database(`${folder}/shop.db`);
shop.pragma("synchronous = FULL");
const checkpoints = new Database(`${folder}/checkpoints.db`);
checkpoints.pragma("journal_mode = WAL");
checkpoints.pragma(`synchronous = ${synchronous}`);

const calling = (id, name, args) => new AIMessage({ content: "", tool_calls: [{ id, name, args }] });

function reader(messages) {
  const step = Math.floor(messages.length / 2);
  if (step < stepsPerSession)
    return calling(`${step}`, "run_sql", { sql: `SELECT quantity FROM stock WHERE id = ${+messages[0].content + step}` });
  const results = messages.filter(ToolMessage.isInstance);
  return new AIMessage(`${results.reduce((sum, result) => sum + JSON.parse(result.content).rows[0][0], 0)}`);
}

function taker(messages) {
  return messages.length > 1 ? new AIMessage(messages.at(-1).content) : calling("0", "take", { item: +messages[0].content });
}

const tools = {
  run_sql: ({ sql }) => JSON.stringify({ rows: shop.prepare(sql).raw().all() }),
  take({ item }) {
    interrupt({ action: "take", item });
    shop.prepare("UPDATE stock SET quantity = quantity - 1 WHERE id = ? AND quantity > 0").run(item);
    return "executed";
  },
};

const graph = new StateGraph(MessagesAnnotation)
  .addNode("model", ({ messages }) => ({ messages: [(work === "steps" ? reader : taker)(messages)] }))
  .addNode("tool", ({ messages }) => {
    const [call] = messages.at(-1).tool_calls;
    return { messages: [new ToolMessage({ content: tools[call.name](call.args), tool_call_id: call.id })] };
  })
  .addEdge(START, "model")
  .addConditionalEdges("model", ({ messages }) => (messages.at(-1).tool_calls.length > 0 ? "tool" : END))
  .addEdge("tool", "model")
  .compile({ checkpointer: new SqliteSaver(checkpoints) });

async function runSession(item, thread, approves) {
  const options = { configurable: { thread_id: thread }, recursionLimit: 100, durability: "sync" };
  let state = await graph.invoke({ messages: [new HumanMessage(`${item}`)] }, options);
  if (state.__interrupt__ && approves) state = await graph.invoke(new Command({ resume: true }), options);
  return state.__interrupt__ ? "waiting" : state.messages.at(-1).content;
}

// So that the time of compiling its JavaScript is not counted.
for (let round = 0; round < 10; ++round) await runSession(1, `warm-up ${round}`, false);

const answers = [];
const start = performance.now();
const width = work === "waiting" ? 16 : +count;
let next = 0;
await Promise.all(Array.from({ length: width }, async () => {
  while (next < count) {
    const item = ++next;
    answers[item - 1] = await runSession(item, `${item}`, work === "approvals");
  }
}));
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, answers }));
process.stdin.resume();
