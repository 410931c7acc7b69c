from tests.graphapp.drafting import tell

DOG, WIFE = "HAS_PET → (Animal) Rex [species: dog]", "RELATED_TO → (Person) Noor [relation: wife]"
ALLERGY, AGE = "ALLERGIC_TO → (Thing) peanuts", "HAS_ATTRIBUTE → (Thing) 34 [attribute: age]"
ANSWERS = {
    DOG: ["what's my dog called?", "como se chama o meu cachorro?"],
    WIFE: ["who is my wife?", "quem é a minha esposa?"],
    ALLERGY: ["what am I allergic to?", "tenho alguma alergia?"],
    AGE: ["how old am I?", "quantos anos eu tenho?"],
    "LIVES_IN → (Place) Porto": ["where does my sister live?", "onde mora a minha irmã?"],
    "HAS → (Thing) Kia Niro": ["what car do I drive?", "qual é o meu carro?"],
    "PREFERS → (Preference) Pulp [favourite: band]": ["what's my favourite band?"],
    "HAS_CONDITION → (Condition) asthma": ["do I have any health problems?", "tenho alguma doença?"],
    "FOLLOWS_DIET → (Preference) keto": ["what can I eat?", "qual é a minha dieta?"],
    "COMES_FROM → (Place) Recife": ["where am I from?", "de onde eu sou?"],
    "SPEAKS → (Thing) Welsh": ["which languages do I speak?", "que idiomas eu falo?"],
    "DOES → (Activity) yoga": ["what are my hobbies?", "que esporte eu pratico?"],
    "WORKS_IN → (Thing) marketing": ["what do I do for a living?", "em que área eu trabalho?"],
    "STUDIED → (Thing) biology": ["what did I study?", "o que eu estudei?"],
    "STUDIED_AT → (Organization) UCLA": ["where did I go to college?", "onde eu estudei?"],
    "VISITED → (Place) Oslo": ["where have I travelled?", "para onde eu já viajei?"],
    "ATTENDED → (Activity) Coachella": ["which events have I attended?", "de que eventos participei?"],
}
SAID = (
    "me HAS_PET Rex (dog); me RELATED_TO Noor (wife); my sister LIVES_IN Porto; me ALLERGIC_TO peanuts; "
    "me HAS_ATTRIBUTE 34 (age); me HAS Kia Niro; me PREFERS Pulp (band); me HAS_CONDITION asthma; "
    "me FOLLOWS_DIET keto; me COMES_FROM Recife; me SPEAKS Welsh; me DOES yoga; me WORKS_IN marketing; "
    "me STUDIED biology; me STUDIED_AT UCLA; me VISITED Oslo; me ATTENDED Coachella"
)


def test_a_question_in_either_language_gets_the_fact_that_answers_it_and_few_others(api):
    tell(api, SAID)
    for answer, questions in ANSWERS.items():
        for question in questions:
            context = api.context(question, include=["graph"], profile=False)
            assert answer in context, question
            assert context.count("→") <= 4, question


def test_the_relative_who_is_asked_about_comes_first(api):
    tell(api, "me RELATED_TO Noor (wife); me RELATED_TO Maya (daughter); me RELATED_TO Rui (son)")
    for word, name in [("wife", "Noor"), ("daughter", "Maya"), ("son", "Rui")]:
        facts = api.post("/context", user_id="ada", query=f"who is my {word}?")["facts"]
        assert facts[0]["to"]["name"] == name
