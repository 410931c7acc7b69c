import asyncio
import operator
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import AIMessage, SystemMessage
from langchain_core.tools import tool
from langgraph.checkpoint.conformance import checkpointer_test, validate
from langgraph.checkpoint.conformance.capabilities import BASE_CAPABILITIES
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, Send, interrupt
from shirube_client import AsyncShirube, Conflict, Shirube
from shirube_client.langgraph import ShirubeSaver, add_context, add_context_async, make_memory_tools

THREAD = {"configurable": {"thread_id": "t"}}


@pytest.fixture(autouse=True)
def no_tracing(monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING", "false")


@pytest.fixture(scope="module")
def key(server):
    return server.create_tenant("langgraph")


@pytest.fixture(scope="module")
def shirube(server, key):
    with Shirube(server.url, key, timeout=120) as client:
        yield client


@pytest.fixture
def user():
    return uuid.uuid4().hex


def build_agent(tools, *calls):
    """Its model makes the calls after a user's turn, and then repeats what the last tool said."""

    def model(state):
        last = state["messages"][-1]
        if last.type == "tool":
            return {"messages": [AIMessage(last.content)]}
        made = [{"name": name, "args": args, "id": f"call_x{uuid.uuid4().hex[:23]}"} for name, args in calls]
        return {"messages": [AIMessage("", tool_calls=made)]}

    builder = StateGraph(MessagesState).add_node(model).add_node("tools", ToolNode(tools))
    return builder.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")


def test_it_passes_the_base_conformance_tests(server, key, user):
    @checkpointer_test(name="ShirubeSaver")
    async def make_saver():
        async with AsyncShirube(server.url, key, timeout=120) as client:
            yield ShirubeSaver(client, user_id=user)

    results = asyncio.run(validate(make_saver)).results
    for capability in BASE_CAPABILITIES:
        result = results[capability.value]
        assert (result.failures, result.tests_passed > 0) == ([], True)


def test_a_tool_call_resumes_after_an_interrupt_with_placeholders(shirube, user):
    @tool
    def send_mail(to: str):
        """Send a letter."""
        return f"{interrupt({'to': to})} and {interrupt('Sure?')}: sent to {to}"

    def restart():
        builder = build_agent([send_mail], ("send_mail", {"to": "ada@example.org"}))
        return builder.compile(checkpointer=ShirubeSaver(shirube, user_id=user))

    paused = restart().invoke({"messages": [("user", "Write to ada@example.org")]}, THREAD)
    assert paused["__interrupt__"][0].value == {"to": "ada@example.org"}
    (waiting,) = restart().get_state(THREAD).interrupts
    assert (waiting.id, waiting.value) == (paused["__interrupt__"][0].id, {"to": "<EMAIL_ADDRESS>"})

    restart().invoke(Command(resume={waiting.id: "Fine"}), THREAD)
    messages = restart().invoke(Command(resume="yes"), THREAD)["messages"]

    question, call, result, answer = messages
    assert (question.content, answer.content) == ("Write to <EMAIL_ADDRESS>", "Fine and yes: sent to <EMAIL_ADDRESS>")
    assert [question.id, call.id] == [message.id for message in paused["messages"]]
    assert result.tool_call_id == paused["messages"][1].tool_calls[0]["id"]
    assert restart().get_state(THREAD).values["messages"] == messages


@dataclass
class Order:
    item: str
    due: date


class Orders(TypedDict):
    done: Annotated[list, operator.add]


class OneOrder(Orders):
    order: Order


@pytest.mark.parametrize("durability", ["async", "exit"])
def test_parallel_subgraphs_resume_where_they_stopped(server, key, user, durability):
    prepared = []

    def prepare(state):
        prepared.append(state["order"].item)

    def confirm(state):
        return {"done": [(state["order"], interrupt(state["order"].item))]}

    inner = StateGraph(OneOrder, output_schema=Orders).add_sequence([prepare, confirm]).add_edge(START, "prepare")
    orders = [Order(item, date(2026, 3, 4)) for item in ("tea", "rice")]
    builder = StateGraph(Orders).add_node("inner", inner.compile(), input_schema=OneOrder)
    builder.add_conditional_edges(START, lambda state: [Send("inner", {"order": order}) for order in orders])

    async def run(given):
        async with AsyncShirube(server.url, key, timeout=120) as client:
            graph = builder.compile(checkpointer=ShirubeSaver(client, user_id=user, types=[Order]))
            await graph.ainvoke(given, THREAD, durability=durability)
            return await graph.aget_state(THREAD, subgraphs=True)

    paused = asyncio.run(run({"done": []}))
    assert [task.state.next for task in paused.tasks] == [("confirm",)] * 2
    finished = asyncio.run(run(Command(resume={one.id: one.value.upper() for one in paused.interrupts})))

    assert finished.values["done"] == [(orders[0], "TEA"), (orders[1], "RICE")]
    assert sorted(prepared) == ["rice", "tea"]


def test_a_failed_run_goes_on_and_its_history_can_be_forked(shirube, user):
    faults = [OSError("Down")]

    def count(state):
        if len(state["done"]) == 2 and faults:
            raise faults.pop()
        return Command(update={"done": [len(state["done"])]}, goto="count" if len(state["done"]) < 19 else ())

    saver = ShirubeSaver(shirube, user_id=user)
    graph = StateGraph(Orders).add_node(count).add_edge(START, "count").compile(checkpointer=saver)
    with pytest.raises(OSError):
        graph.invoke({"done": []}, THREAD)
    assert "Down" in graph.get_state(THREAD).tasks[0].error
    assert asyncio.run(graph.ainvoke(None, THREAD))["done"] == list(range(20))

    history = list(graph.get_state_history(THREAD, limit=21))
    assert [state.metadata["step"] for state in history] == list(range(20, -1, -1))
    fork = graph.update_state(history[-3].config, {"done": ["x"]})
    assert graph.get_state(fork).values["done"] == [0, 1, "x"]
    assert next(saver.list(None)).config["configurable"]["thread_id"] == "t"
    saver.delete_thread("t")
    assert list(saver.list(None)) == []


def test_forgetting_takes_a_thread_out_of_the_database_even_in_mid_run(server, shirube, user, tmp_path):
    def holds_marker():
        server.run_command("backup", str(tmp_path / "dump.sql"), "--plain")
        return "Numbatmarker" in (tmp_path / "dump.sql").read_text()

    def forget(state):
        assert holds_marker()
        assert shirube.users.forget(user)["erased"]["checkpoints"] == 2
        return {"done": state["done"]}

    inner = StateGraph(Orders).add_node("copy", lambda state: state).add_edge(START, "copy").compile()
    builder = StateGraph(Orders).add_sequence([forget, ("inner", inner)]).add_edge(START, "forget")
    graph = builder.compile(checkpointer=ShirubeSaver(shirube, user_id=user))
    with pytest.raises(Conflict, match="subject_erased"):
        graph.invoke({"done": ["Numbatmarker"]}, THREAD, durability="sync")

    assert not holds_marker()
    assert graph.get_state(THREAD).values == {}
    graph.update_state(THREAD, {"done": ["new"]}, as_node="inner")
    assert graph.get_state(THREAD).values == {"done": ["new"]}


@pytest.mark.parametrize("durability", ["sync", "exit"])
@pytest.mark.parametrize("thread_is_new", [True, False])
def test_reading_the_thread_after_the_erasure_does_not_let_the_run_save(shirube, user, durability, thread_is_new):
    def forget_and_look(state):
        if "Numbatmarker" in state["done"]:
            shirube.users.forget(user)
            with ThreadPoolExecutor() as pool:
                assert pool.submit(graph.get_state, THREAD).result().values == {}
        return {"done": state["done"]}

    saver = ShirubeSaver(shirube, user_id=user)
    graph = StateGraph(Orders).add_node(forget_and_look).add_edge(START, "forget_and_look").compile(checkpointer=saver)
    if not thread_is_new:
        graph.invoke({"done": ["earlier"]}, THREAD)
    with pytest.raises(Conflict, match="subject_erased"):
        graph.invoke({"done": ["Numbatmarker"]}, THREAD, durability=durability)
    assert list(saver.list(None)) == []
    assert "afresh" in graph.invoke({"done": ["afresh"]}, THREAD)["done"]


def test_the_tools_and_the_prompt_keep_to_their_subject(shirube, user):
    shirube.memories.add("I keep wasps.", user_id="bruno", wait=True)
    tools = make_memory_tools(shirube, user_id=user)
    ask = {"messages": [("user", "Hello")]}

    build_agent(tools, ("save_memory", {"content": "I keep bees.", "user_id": "bruno"})).compile().invoke(ask)
    shirube.graph.flush()
    recalling = build_agent(tools, ("recall_memory", {"query": "Do I keep bees or wasps?", "user_id": "bruno"}))
    recalled = asyncio.run(recalling.compile().ainvoke(ask))["messages"][-1].content

    assert "I keep bees." in recalled and "wasps" not in recalled
    assert [memory["content"] for memory in shirube.memories.list(user_id="bruno")] == ["I keep wasps."]
    assert "blank" in tools[1].invoke({"content": " "})

    turns = [SystemMessage("Be brief."), ("user", "Do I keep bees?")]
    system, question = add_context(shirube, turns, user_id=user)
    assert system.content.startswith("Be brief.\n\n") and "I keep bees." in system.content
    assert (turns[0].content, question.content) == ("Be brief.", "Do I keep bees?")
    assert "I keep bees." in asyncio.run(add_context_async(shirube, turns[1:], user_id=user))[0].content
    assert len(add_context(shirube, turns[1:], user_id="nobody")) == 1


def test_the_answer_to_the_last_runs_question_is_saved_nowhere(shirube, user):
    builder = StateGraph(MessagesState).add_node("ask", lambda state: {"messages": [AIMessage("Your date of birth?")]})
    graph = builder.add_edge(START, "ask").compile(checkpointer=(saver := ShirubeSaver(shirube, user_id=user)))

    graph.invoke({"messages": [("user", "The party is on 05/07/2031")]}, THREAD)
    graph.invoke({"messages": [("user", "03/06/1984")]}, THREAD)

    saved = repr(list(saver.list(THREAD)))
    assert "05/07/2031" in saved
    assert "03/06/1984" not in saved
    assert graph.get_state(THREAD).values["messages"][2].content == "<DATE_OF_BIRTH>"
