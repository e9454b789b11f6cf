// Usage: node read_stream.mjs API BASE_URL
// Reads one streamed reply with the API's official SDK, and prints what the SDK made of it as JSON.
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";

const [api, baseURL] = process.argv.slice(2);
if (new URL(baseURL).hostname !== "127.0.0.1") throw new Error("This talks only to the fake server on loopback.");

const options = { baseURL, apiKey: "none", maxRetries: 0 };
const model = "model";
const question = "What is low?";

const readers = {
  async anthropic() {
    const client = new Anthropic({ ...options, baseURL: new URL(baseURL).origin });
    const messages = [{ role: "user", content: [{ type: "text", text: question }] }];
    const { content, usage, stop_reason } = await client.messages
      .stream({ model, max_tokens: 1000, messages })
      .finalMessage();
    const blocks = (type) => content.filter((block) => block.type === type);
    return {
      text: blocks("text").map((block) => block.text).join(""),
      calls: blocks("tool_use").map((block) => [block.id, block.name, block.input]),
      input: usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
      cached: usage.cache_read_input_tokens,
      output: usage.output_tokens,
      cutOff: stop_reason === "max_tokens",
    };
  },

  async "openai-chat"() {
    const messages = [{ role: "user", content: question }];
    const { choices, usage } = await new OpenAI(options).chat.completions
      .stream({ model, messages, stream_options: { include_usage: true } })
      .finalChatCompletion();
    const { message, finish_reason } = choices[0];
    return {
      text: message.content ?? "",
      calls: (message.tool_calls ?? []).map((call) => [call.id, call.function.name, JSON.parse(call.function.arguments)]),
      input: usage.prompt_tokens,
      cached: usage.prompt_tokens_details.cached_tokens,
      output: usage.completion_tokens,
      cutOff: finish_reason === "length",
    };
  },

  async "openai-responses"() {
    const stream = new OpenAI(options).responses.stream({ model, input: [{ role: "user", content: question }] });
    // The final response is one event, so the text and the arguments are taken from what the SDK put together.
    let text = "";
    const argumentsById = {};
    stream.on("response.output_text.delta", (event) => (text = event.snapshot));
    stream.on("response.function_call_arguments.delta", (event) => (argumentsById[event.item_id] = event.snapshot));
    const { output, usage, incomplete_details, error } = await stream.finalResponse();
    if (error) throw new Error(error.message);
    return {
      text,
      calls: output
        .filter((item) => item.type === "function_call")
        .map((item) => [item.call_id, item.name, JSON.parse(argumentsById[item.id])]),
      input: usage.input_tokens,
      cached: usage.input_tokens_details.cached_tokens,
      output: usage.output_tokens,
      cutOff: incomplete_details?.reason === "max_output_tokens",
    };
  },
};

const result = await readers[api]().catch((error) => ({ error: error.message, status: error.status ?? null }));
console.log(JSON.stringify(result));
