// A conversation through the OpenAI Agents SDK, plain and streamed. It prints the answers of each as JSON.
import { Agent, run, setDefaultOpenAIClient, setTracingDisabled, tool, user } from "@openai/agents";
import OpenAI from "openai";
import { z } from "zod";

const { SHIRUBE_URL, SHIRUBE_API_KEY, TURNS } = process.env;
setTracingDisabled(true);
setDefaultOpenAIClient(new OpenAI({ baseURL: `${SHIRUBE_URL}/api/v1`, apiKey: SHIRUBE_API_KEY }));

const weather = tool({
  name: "weather",
  description: "The weather in a town.",
  parameters: z.object({ town: z.string() }),
  execute: ({ town }) => `Windy in ${town}`,
});

async function ask(agent, input, options) {
  const result = await run(agent, input, options);
  let text = "";
  if (options.stream) {
    for await (const piece of result.toTextStream()) text += piece;
    await result.completed;
  }
  return { result, text: options.stream ? text : result.finalOutput };
}

const answers = {};
for (const way of ["plain", "streamed", "chained"]) {
  const modelSettings = { providerData: { user: `agents-${way}` } };
  const agent = new Agent({ name: "Helper", instructions: "Be kind.", model: "helper", tools: [weather], modelSettings });
  const stream = way === "streamed";
  answers[`agents-${way}`] = [];
  for (const conversation of JSON.parse(TURNS)) {
    let last;
    for (const turn of conversation) {
      const { result, text } =
        way === "chained"
          ? await ask(agent, turn, { previousResponseId: last?.lastResponseId })
          : await ask(agent, [...(last?.history ?? []), user(turn)], { stream });
      last = result;
      answers[`agents-${way}`].push(text);
    }
  }
}
console.log(JSON.stringify(answers));
