import pytest

from memory.lib.errors import Invalid
from tests.shirube_site.integrations.transfer.files import as_lines
from tests.shirube_site.integrations.transfer.reading import pluck, problems, read, said

EXCHANGE = [("user", "Hi"), ("assistant", "Hello")]
NAMED = [{"speaker": "Ana", "text": "Hi"}, {"speaker": "Marvin", "text": "Hello"}]


@pytest.mark.parametrize(
    "file",
    [
        *(f"{column},text\nuser,Hi\nbot,Hello\n" for column in ("sender", "Speaker", "author", "From", "type", "name")),
        "sender,text,expires_at\nuser,Hi,2099-01-01\nbot,Hello,2099-01-01\n",
        "content,author\nHi,Human\nHello,AI\n",
        "Papel;Conteúdo\nUsuário;Hi\nAssistente;Hello\n",
        "Data;Autor;Mensagem\n25/03/2024;Cliente;Hi\n25/03/2024;Robô;Hello\n",
        "sender,sender_type,message\nAna,customer,Hi\nMarvin,bot,Hello\n",
        "user_id,sender,body\nu1,u1,Hi\nu1,bot,Hello\n",
        [{"autor": "usuário", "texto": "Hi"}, {"autor": "IA", "texto": "Hello"}],
    ],
)
def test_a_chat_is_known_by_any_name_for_its_speakers(file):
    contents = read(file)

    assert (said(contents), pluck(contents, "name"), contents.problems) == (EXCHANGE, [(None,), (None,)], [])


@pytest.mark.parametrize(
    "file",
    [
        *(f"{column},text\nAna,Hi\nMarvin,Hello\n" for column in ("sender", "author", "autor", "papel", "role")),
        "text,speaker\nHi,Ana\nHello,Marvin\n",
        "content,author,session_id\nHi,Ana,1\nHello,Marvin,1\n",
        "name,message\nAna,Hi\nMarvin,Hello\n",
        NAMED,
        {"messages": NAMED},
        as_lines(*NAMED),
    ],
)
def test_speakers_with_names_are_listed_until_the_person_is_named(file):
    with pytest.raises(Invalid, match=r'"Ana", "Marvin"\. Give --person'):
        read(file)
    with pytest.raises(Invalid, match=r'does not speak in this file.* "Ana", "Marvin"'):
        read(file, persons=("Anna",))

    contents = read(file, persons=("ana",))
    assert said(contents) == EXCHANGE
    assert "name" not in contents.rows[0].data


@pytest.mark.parametrize(
    ("file", "listed"),
    [
        ("content,author\nHi,Ana\nHello,Marvin\nBye,Ana\n", '"Ana", "Marvin"'),
        ("content,author\nHi,Ana\nHello,Marvin\nAnyone?,Marvin\nBye,Ana\n", '"Ana", "Marvin"'),
        ("content,author\nHi,Ana\nHello,HelpBot\n", '"Ana", "HelpBot"'),
        ("sender,text\nAna,Hi\nbot,Hello\nbot,Anyone?\n", ': "Ana". '),
        ("text,is_bot\nHi,false\nHello,true\n", '"false", "true"'),
        ("sender,text\n" + "".join(f"\x1b{number}{'x' * 99},Hi\n" for number in range(30)), '"9x{38}" and 20 more'),
    ],
)
def test_a_chat_is_not_imported_on_a_guess(file, listed):
    with pytest.raises(Invalid, match=listed):
        read(file)


def test_a_rare_unknown_speaker_costs_only_its_turns():
    file = "sender,text\nuser,Hi\nbot,Hello\nMarvin,I live in Oslo\n"
    contents = read(file)

    assert said(contents) == EXCHANGE
    assert problems(contents) == ["line 4: role: Choose one of user, assistant, system, tool."]
    assert '"Marvin". Give --person' in contents.notes[0]
    assert pluck(read(file, persons=("user",)), "role", "name")[2] == ("assistant", "Marvin")


@pytest.mark.parametrize(
    "file",
    [
        "user_id,content,author\nada,Tea,Rita\nada,Cake,Bruno\n",
        "author,content\nRita,Tea\nRita,Cake\n",
        "author,memory\nRita,Tea\nagent,Cake\n",
        "author,content,type\nRita,Tea,long_term\nagent,Cake,episodic\n",
        [{"content": "Tea", "author": "Rita"}, {"content": "Cake", "author": "Bruno"}],
        [{"content": text, "author": by, "type": "semantic"} for text, by in (("Tea", "Rita"), ("Cake", "Claude"))],
    ],
)
def test_memories_that_have_authors_stay_memories(file):
    contents = read(file)

    assert [(row.kind, row.data["content"]) for row in contents.rows] == [("memories", "Tea"), ("memories", "Cake")]
    assert contents.rows[0].data["metadata"] == {"author": "Rita"}


def test_authors_who_may_be_speakers_are_listed():
    assert read("content,author\nTea,Rita\nCake,Bruno\n").notes[0].endswith('The authors are "Rita", "Bruno".')


def test_a_memory_whose_role_is_the_assistants_is_marked_as_its_words():
    contents = read("Memory,Role\nTea,User\nI live in Oslo,Assistant\n")

    assert pluck(contents, "metadata", "feeds_graph") == [({"Role": "User"}, True), ({"said_by": "assistant"}, False)]


def test_lines_that_are_not_understood_are_reported_and_many_of_them_refuse_the_file():
    good = {"role": "user", "content": "Hi"}
    strange = [
        {"role": "user", "message": {"words": "Lost"}},
        {"type": "user", "data": {"words": "Lost"}},
        {"role": "user", "content": [{"type": "text", "value": "Lost"}]},
    ]
    contents = read(as_lines(good, *strange))

    assert (said(contents), [problem.place.line for problem in sorted(contents.problems)]) == (EXCHANGE[:1], [2, 3, 4])
    with pytest.raises(Invalid, match="line 2: This and 8 more of 10 were not understood"):
        read(as_lines({"text": "Started"}, *[{"type": "event", "payload": {"words": "Lost"}}] * 9))
