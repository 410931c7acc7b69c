"""Each value is written between ⟦ and ⟧. Exactly that must go, and everything around it must stay."""

import re

import pytest

from memory.privacy.scrubbing import scrub_text
from tests.memory.privacy.scrubbing import marked_documents, marked_places, marked_secrets

MARKED = re.compile("⟦(.*?)⟧", re.DOTALL)

EMAILS = [
    "my gmail is ⟦ada.l.1815⟧",
    "Write to ⟦ada@example.org⟧.",
    "(⟦Ada.King+news@Mail.Example.CO.UK⟧), then wait",
    "'⟦o'neill@example.ie⟧' bounced",
    "Ada <⟦ada@example.travel⟧> wrote",
    "**⟦ada@example.org⟧** or _⟦bo@example.org⟧_",
    "hmm...⟦ada@example.org⟧...maybe",
    "escreve pra ⟦joão.conceição@exemplo.com.br⟧ hoje",
    "⟦jose\u0301@example.org⟧",
    "⟦иван@пример.рф⟧",
    "我的邮箱是⟦ada@example.cn⟧谢谢",
    '⟦"ada king"@example.org⟧',
    "⟦ａｄａ＠ｅｘａｍｐｌｅ．ｏｒｇ⟧ is mine",
    "⟦a\u200bda@exam\u00adple.o\u2060rg⟧ is mine",
    "⟦ada\u00a0@\u00a0example.org⟧",
    "https://example.org/join?who=⟦ada%40example.org⟧&step=2",
    "https://example.org/?next=%2Fjoin%3Fwho%3D⟦ada%2540example.org⟧",
    "https://example.org/users/⟦ada@example.org⟧/settings",
    "[write](mailto:⟦ada@example.org⟧?subject=Hi)",
    r'{"to":"⟦ada\u0040example.org⟧","body":"Hi,\n⟦bo@example.org⟧"}',
    "<td>⟦ada&#64;example.org⟧</td>",
    "⟦ada@example.org⟧,⟦bo@example.org⟧;⟦cy@example.org⟧/⟦di@example.org⟧",
    "try ⟦ada [at] example [dot] org⟧ instead",
    "try ⟦ada(at)example.org⟧ instead",
    "try ⟦ada{at}example{dot}co{dot}uk⟧ instead",
    "it's ⟦ada dot king at example dot co dot uk⟧ I think",
    "⟦ADA AT EXAMPLE DOT COM⟧",
    "⟦ada underscore k at my dash shop dot net⟧",
    "⟦ada@example dot com⟧",
    "⟦ada -at- example -dot- com⟧",
    "⟦ada@ example.com⟧ or ⟦bo@example .com⟧ or ⟦cy@example. com⟧",
    "my email is ⟦Ada at gmail⟧",
    "email: ⟦me at adaking dot dev⟧",
    "⟦ada[@]example[.]org⟧",
    "my email is ⟦ada at example.org⟧",
    "ping ⟦ada.king at example.org⟧ later",
    "I'm ⟦adak88 at gmail.com⟧",
    "use ⟦adak88@gmail⟧ for now",
    "anota: ⟦bia ponto lima arroba exemplo ponto com ponto br⟧, tá?",
    "é ⟦bia arroba exemplo.com.br⟧ mesmo",
    "⟦bia_lima arroba hotmail⟧",
]

PHONES = [
    "is ⟦(71) 645-208⟧ still right?",
    "add ⟦0351 8127406⟧ please",
    "I am on ⟦612 834 907⟧",
    "Ada Byron\nLeeds\n⟦482 7719⟧",
    "it's ⟦555-0143⟧, ask for Bo",
    "⟦07700-900-123⟧",
    "txt ⟦2025550143⟧",
    "⟦+1 (202) 555-0143⟧",
    "⟦+12025550143⟧",
    "London: ⟦+44 (0)20 7946 0111⟧.",
    "⟦(+351) 912 345 678⟧ à noite",
    "Luc (⟦+33 6 39 98 12 34⟧) knows",
    "⟦+81-3-5550-1234⟧",
    "⟦+1.202.555.0143⟧",
    "⟦+91 98765 43210⟧",
    "⟦0044 20 7946 0111⟧",
    "⟦+1 202 555 0143⟧ 24 hours a day",
    "⟦+44 7700 900123⟧ 2025 was the last time",
    "⟦+12025550143⟧⟦+12025550144⟧",
    "⟦+44 7700 900123⟧ ⟦+44 7700 900124⟧",
    "⟦202-555-0143⟧ ⟦202-555-0144⟧ ⟦202-555-0145⟧",
    "⟦202 555 0143⟧ ⟦202 555 0144⟧",
    "⟦202-555-0143⟧/⟦202-555-0144⟧",
    "⟦202.555.0143⟧",
    "⟦(202)555-0143⟧",
    "⟦1-800-555-0199⟧",
    "⟦202-555-0143 ext. 12⟧ is reception",
    "⟦202-555-0143x1234⟧",
    "call ⟦202-555-0143⟧ 3 times",
    "⟦202\u2011555\u20110143⟧",
    "⟦202\u00a0555\u202f0143⟧",
    "⟦２０２－５５５－０１４３⟧",
    "⟦20\u200b2-555-01\ufeff43⟧",
    "Ada\u200b⟦202-555-0143⟧",
    "send the invoice to ⟦202-555-0143⟧",
    "about my order, it's ⟦202-555-0143⟧ if you need me",
    "my number is ⟦2025550143⟧",
    "my number's ⟦555-0143⟧",
    "⟦2025550143⟧ is my cell",
    "⟦555 0143⟧ (home)",
    "Bo's number is ⟦2025550143⟧",
    "o número da Carla é ⟦3456-7890⟧",
    "phone ⟦030/23125111⟧",
    "⟦07700900123⟧_⟦07700900124⟧",
    "Office: ⟦5550143⟧",
    "call the front desk on ⟦2025550143⟧",
    "Phone number:\n⟦12 34 56 78⟧\n\nTeam: 4",
    "phone: ⟦44 7700 900123⟧",
    "phone: ⟦61 491 570 1566⟧",
    "call me at ⟦two oh two, five five five, oh one four three⟧ please",
    "⟦07700 900123⟧",
    "⟦07700900123⟧",
    "⟦0161 496 0123⟧",
    "⟦(020) 7946 0111⟧",
    "⟦06 39 98 12 34⟧",
    "⟦(21) 99876-5432⟧",
    "⟦(21)998765432⟧",
    "⟦(21) 9 9876-5432⟧",
    "⟦(0xx21) 3456-7890⟧",
    "⟦21 99876 5432⟧",
    "⟦21 3456-7890⟧",
    "⟦+55 (21) 99876-5432⟧",
    "⟦5521998765432⟧",
    "o da Bia é ⟦99876-5432⟧",
    "me chama no ⟦998765432⟧",
    "meu número é ⟦2134567890⟧",
    "telefones: ⟦3456-7890⟧ ou ⟦3456-7891⟧",
    "fone ⟦3456-7890⟧ ⟦3456-7891⟧",
    "o telemóvel do Rui é ⟦912 345 678⟧",
    "WhatsApp ⟦21998765432⟧",
    "cel⟦21998765432⟧",
    "https://wa.me/⟦5521998765432⟧?text=oi",
    "https://api.whatsapp.com/send?phone=⟦351912345678⟧&text=oi",
    "https://example.org/?to=⟦%2B12025550143⟧",
    '<a href="tel:⟦+12025550143⟧">',
    '{"mobileNumber": "⟦2025550143⟧", "orderId": "2025550144"}',
]

CARDS = [
    "what is left on ⟦675900000000⟧?",
    "⟦4111111111111111⟧",
    "⟦4111 1111 1111 1111⟧ 12/29 123",
    "⟦4111 1111 1111 1111⟧ 123",
    "in 2024 ⟦4111 1111 1111 1111⟧ expired",
    "⟦5555-5555-5555-4444⟧",
    "⟦5555  5555  5555  4444⟧",
    "⟦5555 - 5555 - 5555 - 4444⟧",
    "⟦5555\u20095555\u200b5555\u00a04444⟧",
    "⟦3782 822463 10005⟧",
    "⟦3056 930902 5904⟧",
    "⟦4222222222222⟧",
    "⟦6205500000000000004⟧",
    "⟦6205 5000 0000 0000 004⟧",
    "⟦4111 1111 1111 1111⟧ ⟦5555 5555 5555 4444⟧",
    "7,Ada,⟦4111111111111111⟧,12/29",
    "put the order on ⟦4111111111111111⟧",
    "my account is ⟦4111 1111 1111 1111⟧",
    "my card is ⟦4111 1111 1111 1112⟧",
    "card number: ⟦4111111111111112⟧",
    "card ⟦4111 111 1111 1111⟧ 12/29",
    "card ⟦41 11 11 11 11 11 11 11⟧",
    "the card I gave you was ⟦4111-1111-1111-1112⟧",
    "número do cartão de crédito: ⟦5555 5555 5555 4445⟧",
    "⟦4111111111111112⟧ is my card",
]

CPFS = [
    "⟦529.982.247-25⟧",
    "⟦52998224725⟧",
    "⟦529982247-25⟧",
    "⟦529 982 247 25⟧",
    "⟦529.982.247/25⟧",
    "⟦529.982.247\u201325⟧",
    "⟦529.982.247-26⟧",
    "pedido ⟦529.982.247-25⟧",
    "CPF⟦52998224725⟧",
    "cpf nº ⟦52998224726⟧",
    "o CPF da Bia é ⟦52998224726⟧",
    "CPF: ⟦5299822472⟧",
    "my tax id is ⟦52998224725⟧",
    "minha chave pix é ⟦52998224725⟧",
    "https://example.org/consulta?cpf=⟦52998224725⟧&ano=2025",
    "⟦529.982.247-25⟧ ⟦111.444.777-35⟧",
]

CASES = {"EMAIL_ADDRESS": EMAILS, "PHONE_NUMBER": PHONES, "CREDIT_CARD": CARDS, "BR_CPF": CPFS}
CASES |= marked_documents.CASES | marked_places.CASES | marked_secrets.CASES


@pytest.mark.parametrize(("entity_type", "marked"), [(name, case) for name, cases in CASES.items() for case in cases])
def test_the_value_goes_and_the_rest_stays(entity_type, marked):
    scrubbed = scrub_text(MARKED.sub(r"\1", marked))

    assert scrubbed == MARKED.sub(f"<{entity_type}>", marked)
    assert [finding.value for finding in scrubbed.findings] == MARKED.findall(marked)
    assert scrub_text(scrubbed) == scrubbed


def test_values_of_different_types_can_stand_side_by_side():
    text = "ada@example.org 202-555-0143 4111 1111 1111 1111 529.982.247-25 +55 21 99876-5432"

    assert scrub_text(text) == "<EMAIL_ADDRESS> <PHONE_NUMBER> <CREDIT_CARD> <BR_CPF> <PHONE_NUMBER>"


def test_the_label_decides_between_a_cpf_and_a_phone():
    assert scrub_text("cpf 11987654374") == "cpf <BR_CPF>"
    assert scrub_text("celular 11987654374") == "celular <PHONE_NUMBER>"
