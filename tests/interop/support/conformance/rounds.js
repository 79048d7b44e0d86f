// The tools and the prompt that answer with `input_required` before they finish.
import { randomBytes } from "node:crypto";
import {
  CLIENT_CAPABILITIES_META_KEY,
  createRequestStateCodec,
  inputRequired,
  inputResponse,
} from "@modelcontextprotocol/server";
import { form, fromUser, question, saying, strings, text } from "./content.js";

export const stateCodec = createRequestStateCodec({ key: randomBytes(32) });

const field = (name) => inputRequired.elicit(form(strings(name)));
const sampling = inputRequired.createMessage(question("What is the capital of France?"));
const roots = inputRequired.listRoots();

const isAnswered = ({ inputResponses }, requests) =>
  Object.keys(requests).every((key) => inputResponse(inputResponses, key).kind !== "missing");

const askOnce = (mcpReq, inputRequests, finish) =>
  isAnswered(mcpReq, inputRequests) ? finish(JSON.stringify(mcpReq.inputResponses)) : inputRequired({ inputRequests });

const asking = (requests) => ({ run: (args, { mcpReq }) => askOnce(mcpReq, requests, saying) });

/** Asks for each round in turn, and keeps its place in a signed `requestState`. */
const askingWithState = (...rounds) => ({
  async run(args, { mcpReq }) {
    const asked = mcpReq.requestState()?.round;
    const round = asked === undefined ? 0 : asked + Number(isAnswered(mcpReq, rounds[asked]));
    if (round === rounds.length) {
      return saying("state-ok");
    }
    return inputRequired({ inputRequests: rounds[round], requestState: await stateCodec.mint({ round }) });
  },
});

function askWhatTheClientCanAnswer(args, { mcpReq }) {
  const canElicit = mcpReq.envelope?.[CLIENT_CAPABILITIES_META_KEY]?.elicitation;
  return askOnce(mcpReq, canElicit ? { user_name: field("name") } : { sampling }, saying);
}

export const multiRoundTools = {
  test_input_required_result_elicitation: asking({ user_name: field("name") }),
  test_input_required_result_sampling: asking({ capital_question: sampling }),
  test_input_required_result_list_roots: asking({ client_roots: roots }),
  test_input_required_result_request_state: askingWithState({ confirm: field("ok") }),
  test_input_required_result_tampered_state: askingWithState({ confirm: field("ok") }),
  test_input_required_result_multi_round: askingWithState({ step1: field("name") }, { step2: field("color") }),
  test_input_required_result_multiple_inputs: askingWithState({
    user_name: field("name"),
    greeting: sampling,
    client_roots: roots,
  }),
  test_input_required_result_capabilities: { run: askWhatTheClientCanAnswer },
  test_missing_capability: asking({ sampling }),
  test_streaming_elicitation: asking({ user_name: field("name") }),
};

export const multiRoundPrompt = ({ mcpReq }) =>
  askOnce(mcpReq, { user_context: field("context") }, (answers) => fromUser(text(answers)));
