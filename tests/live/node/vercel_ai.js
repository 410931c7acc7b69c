// A conversation through the Vercel AI SDK, plain and streamed. It prints the answers of each as JSON.
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const { SHIRUBE_URL, SHIRUBE_API_KEY, TURNS } = process.env;
const shirube = createOpenAI({ baseURL: `${SHIRUBE_URL}/api/v1`, apiKey: SHIRUBE_API_KEY });

const weather = tool({
  description: "The weather in a town.",
  inputSchema: z.object({ town: z.string() }),
  execute: ({ town }) => `Windy in ${town}`,
});

const answers = {};
for (const way of ["plain", "streamed", "chained"]) {
  const user = `vercel-${way}`;
  answers[user] = [];
  for (const conversation of JSON.parse(TURNS)) {
    let messages = [];
    let previousResponseId;
    for (const turn of conversation) {
      messages.push({ role: "user", content: turn });
      const result = await (way === "streamed" ? streamText : generateText)({
        model: shirube("helper"),
        system: "Be kind.",
        messages,
        tools: { weather },
        stopWhen: stepCountIs(3),
        providerOptions: { openai: { user, previousResponseId } },
        onError: ({ error }) => {
          console.error(error);
          process.exit(1);
        },
      });
      answers[user].push(await result.text);
      if (way === "chained") [messages, previousResponseId] = [[], result.providerMetadata.openai.responseId];
      else messages.push(...(await result.response).messages);
    }
  }
}
console.log(JSON.stringify(answers));
