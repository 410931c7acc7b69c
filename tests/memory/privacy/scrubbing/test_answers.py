import pytest

from memory.privacy.scrubbing import ScrubPolicy, may_answer, read_question, scrub_text

KEY = "3f2b8c1e-7a4d-4e9b-b6c2-1d5e8f0a9c37"
BIRTH = "What is your date of birth?"
PASSWORD = "Please enter your password."


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        (BIRTH, "03/06/1984", "<DATE_OF_BIRTH>"),
        (BIRTH, "Sure, it's June 3, 1984. Why?", "Sure, it's <DATE_OF_BIRTH>. Why?"),
        (BIRTH, "Ada Byron, 3 June 1984", "Ada Byron, <DATE_OF_BIRTH>"),
        (BIRTH, "let me check... I think it's 1984-06-03", "let me check... I think it's <DATE_OF_BIRTH>"),
        (BIRTH, "June third, nineteen eighty-four", "<DATE_OF_BIRTH>"),
        ("Thanks! And when were you born?", "on 3.6.84", "on <DATE_OF_BIRTH>"),
        ("When is your birthday?", "June 3rd 1984", "<DATE_OF_BIRTH>"),
        ("Me informe sua data de nascimento.", "é 3 de junho de 1984", "é <DATE_OF_BIRTH>"),
        ("Qual é a sua chave Pix?", KEY, "<BR_PIX_KEY>"),
        ("Qual é o seu Pix?", f"claro, é {KEY} 👍", "claro, é <BR_PIX_KEY> 👍"),
        ("Qual é a sua chave Pix?", "1133247781", "<PHONE_NUMBER>"),
        ("Qual o seu CPF?", "52998224726", "<BR_CPF>"),
        ("Qual é o seu RG?", "123456789", "<BR_RG>"),
        ("Qual o número da sua CNH?", "12345678900", "<BR_CNH>"),
        ("Qual é o seu CEP?", "01310100", "<BR_CEP>"),
        ("Pode indicar o NIF?", "123 456 789", "<TAX_ID>"),
        ("Qual é o número do cartão de cidadão?", "123456789012", "<ID_NUMBER>"),
        ("Qual é a placa do carro?", "BRA2E19", "<LICENSE_PLATE>"),
        ("Qual a agência e a conta?", "1234 / 56789-0", "<BANK_ACCOUNT> / <BANK_ACCOUNT>"),
        ("Qual é o endereço de entrega?", "Visconde de Pirajá 303", "<STREET_ADDRESS>"),
        ("What's your address?", "12 Kingsway, Cardiff", "<STREET_ADDRESS>, Cardiff"),
        ("Could I have your passport number?", "FZ123456", "<PASSPORT>"),
        ("And your driver's license number?", "B7654321", "<DRIVER_LICENSE>"),
        ("I need your Social Security number to go on.", "219099999", "<US_SSN>"),
        ("What is your NHS number?", "943 476 5919", "<HEALTH_ID>"),
        ("What's the best number to reach you?", "5550143", "<PHONE_NUMBER>"),
        ("What is your e-mail address?", "ada at example.org", "<EMAIL_ADDRESS>"),
        ("Card number:", "4111 1111 1111 1112", "<CREDIT_CARD>"),
        ("What is the CVV?", "482", "<PIN>"),
        ("Enter the 6-digit code we sent you.", "482193", "<PIN>"),
        ("Paste your API key.", "9c4e1b7fa03d1b7fa03d", "<SECRET>"),
        (PASSWORD, "Tulip#88", "<PASSWORD>"),
        (PASSWORD, "it's sunshine", "it's <PASSWORD>"),
        ("Qual é a senha?", "é abacaxi", "é <PASSWORD>"),
        (
            "Please send:\n\n1. Your sort code\n2. Your account number\n3. Your **date of birth**",
            "12-34-56, 31926819 and 03/06/1984",
            "<BANK_ACCOUNT>, <BANK_ACCOUNT> and <DATE_OF_BIRTH>",
        ),
    ],
)
def test_a_bare_answer_goes_as_what_was_asked_for(question, answer, expected):
    assert scrub_text(answer) != expected
    assert may_answer(answer)
    assert scrub_text(answer, asked=read_question(question)) == expected


@pytest.mark.parametrize(
    "answer",
    [
        *("no", "Nope.", "why do you need it?", "I'd rather not say", "forgot", "Cancel", "one moment", "thanks!"),
        *("não", "prefiro não dizer", "esqueci", "pra quê?", "I changed it 2 days ago", "no, ask me in 2025"),
        *("my order number is 48219300", "order: 48219300", "it costs $1250.00", "cannot remember anything"),
        *("Not now, maybe later", "what?", "hold on 5 minutes", "", "👍", "Sorry, busy"),
    ],
)
def test_a_reply_that_gives_no_value_stays(answer):
    for question in (BIRTH, PASSWORD, "What is your PIN?", "Passport number?", "Qual é a placa?", "Your address?"):
        assert (asked := read_question(question))
        assert scrub_text(answer, asked=asked) == answer


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("When is the meeting?", "03/06/2025"),
        ("What is your order number?", "48219300"),
        ("Your date of birth is saved. When should we deliver?", "03/06/2025"),
        ("When does your passport expire?", "03/06/2031"),
        ("Never share your password with anyone.", "Understood"),
        ("Would you like to reset your password?", "Tomorrow"),
        ("Which password manager do you use?", "Bitwarden"),
        ("How much is in your bank account?", "152340"),
        ("When is your birthday?", "June 3rd"),
        ("What are the last four digits of your card?", "4821"),
    ],
)
def test_an_answer_to_another_question_stays(question, answer):
    assert scrub_text(answer, asked=read_question(question)) == answer


def test_the_policy_applies_to_answers():
    asked = read_question("Your date of birth and passport number, please.")
    policy = ScrubPolicy(disabled_types=frozenset({"DATE_OF_BIRTH"}), allow_terms=("FZ 123456",))

    assert scrub_text("03/06/1984, FZ123456", asked=asked) == "<DATE_OF_BIRTH>, <PASSPORT>"
    assert scrub_text("03/06/1984, FZ123456", policy, asked) == "03/06/1984, FZ123456"
